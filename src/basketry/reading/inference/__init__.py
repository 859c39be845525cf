"""All guessing about a source.

A source is first given its plain reading, the one that needs no options (`plain`): its separator
(`dialect`), its header (`header`), what is no data (`furniture`, `labels`, `remarks`, `footers`),
and what each column is for (`roles`). The outcome is then judged (`outcome`). If any step has a
doubt, `suggesting` looks for options that would read the source.
"""
