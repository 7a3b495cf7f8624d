"""The evaluator: replays questions on OCR text and its clean twins, and names the cause of each failure.

Each folder imports only those above it in this list.

    statistics/  intervals, paired tests and certified thresholds
    alignment/   carries documents and passages between twins
    systems/     what is evaluated: Reticent, or a user's reader, retriever or whole system
    arms/        the ways to put one question to a system
    judging/     whether an answer is right, and why it failed
    probes/      changes to the question or the passage, each beside a control
    running/     an experiment, its plan, and the runner with its journal
    summary/     the figures of a run, and differences between systems
    report/      pages, plots and tables
    runs/        `evaluate`, `rescore`, `compare` and `curve`
    sweep/       `sweep`: an experiment for each cell of a grid
"""
