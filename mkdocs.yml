site_name: Basketry
site_dir: build/manual
strict: true
use_directory_urls: false # So that the built pages work from a folder, with no server.

theme:
  name: readthedocs
  highlightjs: false # It would load from another site.

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

nav:
  - Quick start: index.md
  - Guide:
      - Reading data: reading.md
      - Mining: mining.md
      - Categories: categories.md
      - Is it real?: findings.md
      - Comparing: comparing.md
      - Sequences: sequences.md
      - Reading sequences: reading-sequences.md
      - Using sequence rules: sequence-rules.md
      - Mining by value: utility.md
      - Measures: measures.md
      - Results: results.md
      - Using rules: using-rules.md
      - Recommending: recommending.md
      - Keeping rules current: tracking.md
      - The report: report.md
      - Using the report page: explorer.md
      - Figures: plots.md
      - Saving and exporting: saved-format.md
      - Scale: scale.md
      - scikit-learn: sklearn.md
  - Commands:
      - The basketry command: command.md
      - The apriori command: apriori-command.md
  - Moving over:
      - Coming from mlxtend: mlxtend.md
      - Coming from arules: arules.md
  - Reference:
      - API: api.md
      - Limits: limits.md
      - Performance: performance.md
      - Architecture: architecture.md
