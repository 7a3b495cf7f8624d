import subprocess
import sys
from pathlib import Path


def test_onnx_runtime_keeps_no_record_of_the_machine(tmp_path):
    code = "import reticent.models, onnxruntime"
    root = Path(__file__).parents[2]
    subprocess.run([sys.executable, "-c", code], env={"HOME": str(tmp_path)}, cwd=root, check=True)
    assert list(tmp_path.rglob("*")) == []
