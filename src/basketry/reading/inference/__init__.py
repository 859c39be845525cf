"""All guessing about a source.

A source is first given its plain reading, the one that needs no options (`plain`): its separator
(`dialect`), its header (`header`), what is no data (`furniture`, `labels`, `remarks`, `footers`),
and what each column is for (`roles`). The outcome is then judged (`outcome`). If any step has a
doubt, other readings are proposed (`proposals`) and tried on a `sample`, and the first that passes
both that judgement and the `vetoes` becomes the `advice`.
"""
