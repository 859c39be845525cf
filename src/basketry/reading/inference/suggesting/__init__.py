"""Options for a source that was refused.

Other readings are proposed (`proposals`) and tried on a `sample` (`trials`). The first whose
outcome raises no doubt, and passes the `vetoes` too, becomes the error's suggestion.
"""
