"""The archive's source of truth: one SQLite file with every version, correction and removal.

`folder.Store` opens it. `intake/` decides what each delivered text becomes, `corrections` applies what staff
correct, and `removal/` takes text out. The indexes are derived from the store, and follow its log of changes.
"""
