name: Model report over seeds

# A pull request can read main's caches but not another pull request's, so main trains its own runs.
on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  report:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 2 # the merge commit and its parents
          persist-credentials: false

      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"

      - name: Find the baseline's commit
        id: baseline
        run: |
          if [ "$GITHUB_EVENT_NAME" = push ]; then baseline=HEAD; else baseline=HEAD^1; fi
          echo "commit=$(git rev-parse "$baseline")" >> "$GITHUB_OUTPUT"

      - uses: actions/cache/restore@v5
        id: cached
        with:
          path: f1report-runs/main
          key: f1report-runs-${{ steps.baseline.outputs.commit }}

      - name: Train the baseline, unless its runs are cached
        env:
          COMMIT: ${{ steps.baseline.outputs.commit }}
        run: bash ci/train-seeds.sh "$COMMIT" f1report-runs/main

      # Saved here, since actions/cache would save nothing after a failed gate.
      - uses: actions/cache/save@v5
        if: steps.cached.outputs.cache-hit != 'true'
        with:
          path: f1report-runs/main
          key: f1report-runs-${{ steps.baseline.outputs.commit }}

      - name: Train this change and evaluate it
        if: github.event_name == 'pull_request'
        env:
          SOURCE: ${{ vars.F1REPORT_SOURCE }}
        run: |
          bash ci/train-seeds.sh HEAD f1report-runs/proposed
          python -m venv "$RUNNER_TEMP/f1report"
          "$RUNNER_TEMP/f1report/bin/pip" install "$SOURCE"
          status=0
          "$RUNNER_TEMP/f1report/bin/f1report" f1report-runs/main f1report-runs/proposed --run-files --fail-if-worse \
            -o report.html -o summary.md || status=$?
          if [ "$status" -le 1 ]; then cat summary.md >> "$GITHUB_STEP_SUMMARY"; fi
          exit "$status"

      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() && hashFiles('report.html') }}
        with:
          path: report.html
          archive: false
