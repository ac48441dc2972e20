model-report:
  image: python:3.12
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: 0 # so that the commit this change started from is there
  cache:
    key: f1report-runs-$CI_MERGE_REQUEST_DIFF_BASE_SHA
    paths:
      - f1report-runs/main
    when: always # after a failed gate too
  before_script:
    - tool=$(mktemp -d)
    - python -m venv "$tool"
    - |
      "$tool/bin/pip" install "$F1REPORT_SOURCE"
  script:
    - bash ci/train-seeds.sh "$CI_MERGE_REQUEST_DIFF_BASE_SHA" f1report-runs/main
    - bash ci/train-seeds.sh HEAD f1report-runs/proposed
    - |
      "$tool/bin/f1report" f1report-runs/main f1report-runs/proposed --run-files --fail-if-worse -o report.html
  artifacts:
    when: always
    expose_as: Model report
    paths:
      - report.html
