import asyncio
from importlib import metadata

from mcp import Client

from reticent import Archive, Document, Settings
from reticent.server.assistants import _tools


def test_the_server_names_its_version_and_finds_with_offered_spellings(tmp_path):
    async def talk(archive):
        async with Client(_tools(archive)) as client:
            calls = {"query": "Parkins"}, {"query": "Parkins", "also": ["Perkins"], "contexts": 1}
            results = [(await client.call_tool("find", call)).structured_content for call in calls]
            return client.server_info.version, *results

    with Archive(tmp_path, Settings().changed({"retrieval.dense": False}), create=True) as archive:
        archive.add([Document("court", "Sheriff Parkins rose, and Mr. Perkins sat.", "en")])
        version, plain, wider = asyncio.run(talk(archive))
    assert version == metadata.version("reticent")
    assert (plain["occurrences"], plain["offered"][0]["spelling"]) == (1, "perkins")
    assert (wider["occurrences"], len(wider["documents"][0]["occurrences"])) == (2, 1)
