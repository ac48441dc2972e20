model-report:
  image: python:3.12
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: 0 # so that the commit this change started from is there
  before_script:
    - pip install "$F1REPORT_SOURCE" # and whatever predict.py needs
  script:
    - base=$(mktemp -d)
    - git worktree add --detach "$base" "$CI_MERGE_REQUEST_DIFF_BASE_SHA"
    - (cd "$base" && python predict.py "$CI_PROJECT_DIR/main.csv")
    - python predict.py proposed.csv
    - f1report main.csv proposed.csv -o report.html --fail-if-worse
  artifacts:
    when: always
    expose_as: Model report
    paths:
      - report.html
