# Builds the site from the default branch, checks its links, and publishes it on GitLab Pages. If the
# repository holds the masters, it also checks that the site gives none away. See docs/publishing.md.
pages:
  image: python:3.11
  timeout: 1h
  script:
    - make book
    - .venv/bin/python -m pytest tests/site/test_files.py tests/test_no_solutions.py
    - mv _build/html public
  artifacts:
    paths: [public]
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
