"""What users do with runs: evaluate, preview, rescore, compare, and plot yield against noise."""
