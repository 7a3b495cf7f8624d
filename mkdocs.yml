site_name: Reticent
site_description: Answers from noisy OCR archives, with a quote for every answer and a reason for every refusal
strict: true
use_directory_urls: false
validation:
  omitted_files: warn
  anchors: warn
hooks: [scripts/command_reference.py]

theme:
  name: material
  font: false
  palette: {primary: brown}
  features: [navigation.sections, navigation.footer, content.code.copy]

markdown_extensions:
  - pymdownx.superfences
  - toc: {permalink: true, toc_depth: 3}

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          options:
            heading_level: 3
            members_order: source
            filters: ["!^_", "!^(index|store|gatherer|model_config)$"]
            show_root_heading: true
            show_root_full_path: false
            show_source: false
            show_bases: false
            show_if_no_docstring: true
            show_signature_annotations: true
            separate_signature: true
            merge_init_into_class: true

nav:
  - index.md
  - Tutorials: [for-archives.md, for-researchers.md, operation.md]
  - Keeping an archive: [formats.md, archive.md, rereading.md, disputes.md, removing.md, calibration.md, upgrading.md]
  - Using an archive: [asking.md, finding.md, gathering.md, reading-room.md, language-models.md]
  - Research: [evaluation.md, outside-systems.md, sweeps.md, corpora.md, results.md]
  - Reference: [architecture.md, glossary.md, settings.md, commands.md, python.md, api.md]
