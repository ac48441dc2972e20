model-report:
  image: python:3.12
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: 0 # so that the commit this change started from is there
  before_script:
    - scratch=$(mktemp -d)
    - python -m venv "$scratch/f1report"
    - |
      "$scratch/f1report/bin/pip" install "$F1REPORT_SOURCE"
  script:
    # Each side has its own environment. In a shared one, both would import whichever model was installed last.
    - |
      predict() (
        cd "$1"
        python -m venv "$scratch/$2-env"
        export PATH="$scratch/$2-env/bin:$PATH"
        if [ -f requirements.txt ]; then pip install -r requirements.txt; fi
        if [ -f setup.py ] || grep -qs '^\[\(project\|build-system\)\]' pyproject.toml; then pip install .; fi
        python predict.py "$CI_PROJECT_DIR/$2.csv"
      )
    - git worktree add --detach "$scratch/base" "$CI_MERGE_REQUEST_DIFF_BASE_SHA"
    - predict "$scratch/base" main
    - predict . proposed
    - |
      "$scratch/f1report/bin/f1report" main.csv proposed.csv --fail-if-worse -o report.html
  artifacts:
    when: always
    expose_as: Model report
    paths:
      - report.html
