name: Grade backpropagation homework
description: Grades one turn-in, with annotations and a job summary. Needs a Linux runner.

inputs:
  path:
    description: The turn-in, or a folder that holds its hw5/.
    default: .
  assignment:
    description: An assignment file, or the name of a built-in assignment.
    default: hw5
  published:
    description: Whether students were shown the patterns and the program contract (true or false).
    default: "false"
  packages:
    description: Packages for apt to install first, such as octave.
    default: ""

outputs:
  status:
    description: pass, fail or review.
    value: ${{ steps.grade.outputs.status }}
  score:
    description: The points earned so far.
    value: ${{ steps.grade.outputs.score }}
  pending:
    description: The points that await a person.
    value: ${{ steps.grade.outputs.pending }}
  max-score:
    description: The points to be had.
    value: ${{ steps.grade.outputs.max-score }}
  final:
    description: true, unless something awaits a person.
    value: ${{ steps.grade.outputs.final }}

runs:
  using: composite
  steps:
    - name: Install the grader
      shell: bash
      env:
        PACKAGES: ${{ inputs.packages }}
      run: |
        read -rd '' -a packages <<< "$PACKAGES" || true
        if [[ -n ${packages[*]-} ]]; then
          sudo apt-get update -q
          sudo apt-get install -qy --no-install-recommends "${packages[@]}"
        fi
        python3 -I -m venv "$RUNNER_TEMP/grader"
        "$RUNNER_TEMP/grader/bin/pip" install --quiet "$GITHUB_ACTION_PATH"

    - name: Grade
      id: grade
      shell: bash
      env:
        TURN_IN: ${{ inputs.path }}
        ASSIGNMENT: ${{ inputs.assignment }}
        PUBLISHED: ${{ inputs.published }}
      run: |
        results=$(mktemp -p "$RUNNER_TEMP")
        options=(--one --assignment "$ASSIGNMENT" --format github --write "json=$results")
        case $PUBLISHED in
          true) options+=(--published) ;;
          false) ;;
          *) echo "The input 'published' must be true or false." >&2; exit 2 ;;
        esac
        status=0
        "$RUNNER_TEMP/grader/bin/grade" "$TURN_IN" "${options[@]}" || status=$?
        [[ -s $results ]] || exit "$status"
        python3 -I - "$results" >> "$GITHUB_OUTPUT" <<'PYTHON'
        import json, sys
        from decimal import Decimal

        with open(sys.argv[1], "rb") as file:
            [mark] = json.load(file, parse_float=Decimal, parse_int=Decimal)["submissions"]
        print(f"status={mark['status']}\nfinal={json.dumps(mark['final'])}")
        for key in ("score", "pending", "max_score"):
            print(f"{key.replace('_', '-')}={mark[key].normalize():f}")
        PYTHON
        exit "$status"
