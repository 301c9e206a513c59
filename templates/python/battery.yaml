format: 1
name: python
version: 1.2.0
summary: Rules, formatting, a dependency skill and guard policy for a Python repo
description: >-
  Rules on dependencies, the oldest Python and mocks that test nothing. An edited file goes through the repo's Black or
  Ruff. Publishing, installing into the system's Python and undoing a Django or Alembic migration ask first, and PyPI
  tokens stay out of the conversation and of git. `loadout init` learns its usual commands from this battery.
category: language
order: 15
requires: [guard, format-on-edit]
detect:
  technologies:
    flask: {packages: {python: [flask]}, notDev: true}
    sqlalchemy: {packages: {python: [sqlalchemy, sqlmodel]}}
    alembic: {packages: {python: [alembic]}}
when:
  layer/CLAUDE.md.tmpl: not .Repo.Known
toolchain:
  languages: {python: [.py]}
  manifests: [pyproject.toml, setup.py, setup.cfg, Pipfile, requirements*.txt, requirements*.in, "*-requirements.txt", requirements/*.txt]
  managers:
    - {name: uv, files: [uv.lock], text: {pyproject.toml: '^\[tool\.uv[].]'}, exec: uv run}
    - {name: poetry, files: [poetry.lock], text: {pyproject.toml: '^\[tool\.poetry[].]'}, exec: poetry run}
    - {name: pdm, files: [pdm.lock], exec: pdm run}
    - {name: pipenv, files: [Pipfile], exec: pipenv run}
    - {name: pip}
  programs:
    install: [uv|pdm sync, poetry|pdm|pipenv|pip|pip3 install, uv pip install]
    test: [pytest|py.test|unittest, python|python3 manage.py|*/manage.py test]
    lint: [ruff check !--fix, ruff format --check, flake8|pylint, black|isort --check]
    typecheck: [mypy|pyright|basedpyright, ty|pyrefly check]
    format: [ruff format !--check|--diff, black|isort !--check|--check-only|--diff]
  flags: [-q, -v, -n, auto, --strict, --pretty, --show-traceback, --show-error-codes, --config-file]
  commands:
    - {role: install, manager: uv, run: uv sync}
    - {role: install, manager: poetry, run: poetry install}
    - {role: install, manager: pdm, run: pdm install}
    - {role: install, manager: pipenv, run: pipenv install --dev}
    - {role: install, run: "pip install -r requirements.txt -r {file}", files: [requirements-dev.txt, requirements_dev.txt, dev-requirements.txt], text: {requirements.txt: ''}}
    - {role: install, run: "pip install -r {file}", files: [requirements/local.txt, requirements/dev.txt, requirements.txt]}
    - {role: install, run: pip install -e ., text: {pyproject.toml: '^\[(project|build-system)\]', setup.py: 'setup\('}}
    - {role: dev, run: "{exec} python manage.py runserver", files: [manage.py]}
    - {role: test, run: "{exec} poe test", packages: [poethepoet], text: {pyproject.toml: '^\[tool\.poe\.tasks\.test\]|^\[tool\.poe\.tasks\]\n([^\[\n].*\n|\n)*test *='}}
    - {role: test, run: "{exec} python manage.py test", files: [manage.py], text: {".github/workflows/*": 'manage\.py test'}}
    - {role: test, run: "{exec} pytest", packages: [pytest*]}
    - {role: test, run: "{exec} python manage.py test", files: [manage.py]}
    - {role: test, manager: pip, run: pytest, text: {pyproject.toml: '^\[tool\.pytest', pytest.ini: '', tox.ini: pytest, setup.cfg: '^\[tool:pytest', tests/conftest.py: ''}}
    - {role: lint, run: "{exec} ruff check .", packages: [ruff]}
    - {role: lint, run: "{exec} flake8", packages: [flake8]}
    - {role: lint, run: "{exec} pre-commit run --all-files", packages: [pre-commit], files: [.pre-commit-config.yaml]}
    - {role: typecheck, run: "{exec} mypy", packages: [mypy], text: {pyproject.toml: '^\[tool\.mypy\]\n([^\[\n].*\n|\n)*(files|packages) *=', mypy.ini: '^(files|packages) *='}}
    - {role: typecheck, run: "{exec} mypy {file}", packages: [mypy], files: [src, app]}
    - {role: typecheck, run: "{exec} mypy .", packages: [mypy]}
    - {role: typecheck, run: "{exec} basedpyright", packages: [basedpyright]}
    - {role: typecheck, run: "{exec} pyright", packages: [pyright]}
    - {role: typecheck, run: "{exec} ty check", packages: [ty]}
    - {role: format, run: "{exec} black .", packages: [black]}
    - {role: format, run: "{exec} ruff format .", packages: [ruff]}
    # An app is deployed, and has no package to build.
    - {role: build, files: [manage.py, Dockerfile, alembic.ini]}
    - {role: build, manager: uv, run: uv build, text: {pyproject.toml: '^\[build-system\]'}}
    - {role: build, manager: poetry, text: {pyproject.toml: '^package-mode *= *false'}}
    - {role: build, manager: poetry, run: poetry build}
    - {role: build, manager: pdm, run: pdm build, text: {pyproject.toml: '^\[build-system\]'}}
    - {role: build, manager: pip, run: python -m build, text: {pyproject.toml: '^\[build-system\]'}}
