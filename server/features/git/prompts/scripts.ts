/** What git and ssh run with a question. */
export const ASKPASS_SCRIPT = `#!/bin/sh
ELECTRON_RUN_AS_NODE=1 exec "$BERTH_ASKPASS_NODE" "$BERTH_ASKPASS_ENTRY" "$@"
`;

/**
 * Stands in for gpg, whose own prompt would wait on a terminal or a screen that the user may not see. It signs without
 * one where the agent can, and otherwise asks through Berth. Verifying, and any other signing program, pass through.
 */
export const GPG_SCRIPT = `#!/bin/sh
gpg=$(git config --type=path --get-regexp '^gpg\\.(openpgp\\.)?program$' | grep -vF "$0" | tail -n 1 | cut -d ' ' -f 2-)
gpg=\${gpg:-gpg}
case "$(basename "$gpg" .exe) $2" in
  'gpg -bsau' | 'gpg2 -bsau') ;;
  *) exec "$gpg" "$@" ;;
esac
work=$(mktemp -d) || exit
trap 'rm -rf "$work"' EXIT
trap 'exit 1' TERM
cat > "$work/data"
"$gpg" --batch --pinentry-mode error "$@" < "$work/data" 2> "$work/said"
status=$?
# 85 is gpg's code for "no pinentry", here with the agent as its source.
if ! grep -q 'FAILURE sign 67108949' "$work/said"; then
  cat "$work/said" >&2
  exit $status
fi
passphrase=$("$GIT_ASKPASS" "Passphrase for the GPG key $3:") || exit
printf '%s\\n' "$passphrase" | "$gpg" --batch --pinentry-mode loopback --passphrase-fd 3 "$@" 3<&0 < "$work/data"
`;
