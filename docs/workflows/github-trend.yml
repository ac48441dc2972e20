name: Model trend

on:
  push:
    branches: [main]

permissions:
  contents: write # to push to the branch f1report-history

concurrency: model-trend # one at a time, since each adds to that branch

jobs:
  trend:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6

      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"

      - name: Predict
        run: |
          python -m venv "$RUNNER_TEMP/env"
          export PATH="$RUNNER_TEMP/env/bin:$PATH"
          if [ -f requirements.txt ]; then pip install -r requirements.txt; fi
          if [ -f setup.py ] || grep -qs '^\[\(project\|build-system\)\]' pyproject.toml; then pip install .; fi
          python predict.py main.csv

      - name: Fetch the earlier reports
        run: |
          git worktree add --detach --no-checkout "$RUNNER_TEMP/history"
          cd "$RUNNER_TEMP/history"
          if git ls-remote --exit-code origin refs/heads/f1report-history; then
            git fetch origin f1report-history
            git checkout -B f1report-history FETCH_HEAD
          else
            git switch --orphan f1report-history
          fi

      - name: Evaluate
        env:
          SOURCE: ${{ vars.F1REPORT_SOURCE }}
        run: |
          python -m venv "$RUNNER_TEMP/f1report"
          "$RUNNER_TEMP/f1report/bin/pip" install "$SOURCE"
          # Named by the commit's time, so that the files sort oldest first. A rerun replaces its own.
          json="$RUNNER_TEMP/history/$(git show -s --format=%ct-%H).json"
          rm -f "$json"
          # A failed gate (1) belongs in the trend too.
          "$RUNNER_TEMP/f1report/bin/f1report" main.csv --history "$RUNNER_TEMP/history" \
            --meta "commit=$(git rev-parse --short HEAD)" \
            -o report.html -o summary.md -o "$json" || test $? -eq 1
          cat summary.md >> "$GITHUB_STEP_SUMMARY"

      - name: Keep this report's JSON
        run: |
          cd "$RUNNER_TEMP/history"
          git add -- *.json
          git -c user.name='github-actions[bot]' -c user.email='github-actions[bot]@users.noreply.github.com' \
            commit --allow-empty -m "Add the report on $GITHUB_SHA"
          git push origin f1report-history

      - uses: actions/upload-artifact@v7
        with:
          path: report.html
          archive: false
