name: quadlife

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: write

jobs:
  render:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: {{ repository.unwrap_or("OWNER/quadlife") }}@{{ Self::VERSION }}
        with:
          {%- if let Some(user) = self.user() %}
          user: "{{ user }}"
          {%- endif %}
          outputs: |
            {{ self.output(Reader::Light) }}
            {{ self.output(Reader::Dark) }}
      - name: Commit what changed
        run: |
          git add quadlife
          git diff --cached --quiet && exit 0
          git config user.name "github-actions[bot]"
          git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
          git commit -m "Play today's graph"
          git push

