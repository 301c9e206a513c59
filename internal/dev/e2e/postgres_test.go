//go:build e2e

package e2e

import (
	"crypto/rand"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"loadout/internal/dev/testrepo"
)

// postgresBin finds the folder of PostgreSQL's programs. Debian keeps the
// server's off PATH.
func postgresBin(t *testing.T) string {
	t.Helper()
	if initdb, err := exec.LookPath("initdb"); err == nil {
		initdb, err = filepath.EvalSymlinks(initdb)
		testrepo.Must(t, err)
		return filepath.Dir(initdb)
	}
	found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb") // the pattern is valid
	if len(found) == 0 {
		t.Fatal("initdb is not on PATH or in /usr/lib/postgresql: install PostgreSQL's server (apt install postgresql)")
	}
	return filepath.Dir(found[len(found)-1])
}

// startPostgres runs an empty server on loopback until the test ends, and
// returns its superuser's URL.
func startPostgres(t *testing.T) string {
	t.Helper()
	bin, password, port := postgresBin(t), rand.Text(), freePort(t)
	inFolder := serverFolder(t, map[string]string{"password": password})
	output(t, inFolder(filepath.Join(bin, "initdb"), "--pgdata=data", "--username=postgres", "--pwfile=password",
		"--auth=scram-sha-256", "--encoding=UTF8", "--no-locale", "--no-sync"))
	address := fmt.Sprintf("postgres://postgres:%s@127.0.0.1:%d/postgres", password, port)
	server := inFolder(filepath.Join(bin, "postgres"), "-D", "data", "-h", "127.0.0.1", "-p", strconv.Itoa(port), "-k", "", "-F")
	daemon(t, server, syscall.SIGINT, func() bool { return acceptsConnections(t, address) })
	return address
}

// startPgBouncer puts a transaction pooler in front of every database of a
// server, and returns the server's URL with the pooler's port.
func startPgBouncer(t *testing.T, server string) string {
	t.Helper()
	bin := "/usr/sbin/pgbouncer" // Debian's place for it, which is on root's PATH only
	if _, err := os.Stat(bin); err != nil {
		bin = program(t, "PgBouncer (apt install pgbouncer)", "pgbouncer")
	}
	address, err := url.Parse(server)
	testrepo.Must(t, err)
	password, _ := address.User.Password()
	port := freePort(t)
	inFolder := serverFolder(t, map[string]string{
		"users": fmt.Sprintf("%q %q\n", address.User.Username(), password),
		"pgbouncer.ini": fmt.Sprintf(`[databases]
* = host=127.0.0.1 port=%s
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = %d
unix_socket_dir =
auth_type = scram-sha-256
auth_file = users
pool_mode = transaction
; With the defaults, 15 and 120 seconds, the test of an outage would take minutes.
server_login_retry = 1
query_wait_timeout = 3
`, address.Port(), port),
	})
	address.Host = fmt.Sprint("127.0.0.1:", port)
	daemon(t, inFolder(bin, "pgbouncer.ini"), syscall.SIGKILL, func() bool { return acceptsConnections(t, address.String()) })
	return address.String()
}

func acceptsConnections(t *testing.T, address string) bool {
	t.Helper()
	return command(t, "", filepath.Join(postgresBin(t), "pg_isready"), "--dbname="+address).Run() == nil
}

// serverFolder writes a server's files to a temporary folder. It returns a
// function that prepares a command there, as a user other than root.
func serverFolder(t *testing.T, files map[string]string) func(name string, args ...string) *exec.Cmd {
	t.Helper()
	dir, err := os.MkdirTemp("", "loadout-postgres-") // another user cannot enter t.TempDir
	testrepo.Must(t, err)
	t.Cleanup(func() { testrepo.Must(t, os.RemoveAll(dir)) })
	testrepo.Write(t, dir, files)
	owner := unprivileged(t)
	if owner != nil {
		testrepo.Must(t, os.Chown(dir, int(owner.Uid), int(owner.Gid)))
	}
	return func(name string, args ...string) *exec.Cmd {
		cmd := command(t, dir, name, args...)
		cmd.SysProcAttr.Credential = owner
		return cmd
	}
}

// testOnPostgres runs the app's test files that use a database again,
// on a server and with a pooler. Only there do transactions run side by side,
// so only there do the tests of races and of the pool run at all.
func (a app) testOnPostgres(t *testing.T, server string) {
	t.Helper()
	uses := "onPostgres|hasPooler" // the files with a test that the embedded database skips
	if !testing.Short() {
		uses += "|setUpTestDatabase|createEmptyDatabase"
	}
	files := strings.Split(strings.TrimSpace(run(t, a.dir, "git", "grep", "--untracked", "--files-with-matches",
		"--extended-regexp", uses, "--", "*.test.ts", "*.test.tsx")), "\n")
	a.with("TEST_DATABASE_URL="+server, "TEST_POOLER_URL="+startPgBouncer(t, server)).script(t, "test", files...)
}

// unprivileged is the user for a program that refuses to run as root, or nil
// if the test is not root.
func unprivileged(t *testing.T) *syscall.Credential {
	t.Helper()
	if os.Geteuid() != 0 {
		return nil
	}
	nobody, err := user.Lookup("nobody")
	testrepo.Must(t, err)
	var ids syscall.Credential
	_, err = fmt.Sscan(nobody.Uid+" "+nobody.Gid, &ids.Uid, &ids.Gid)
	testrepo.Must(t, err)
	return &ids
}

// psql runs SQL that must succeed, and returns the rows without a header.
func psql(t *testing.T, address, sql string) string {
	t.Helper()
	return strings.TrimSpace(run(t, "", filepath.Join(postgresBin(t), "psql"),
		"--no-psqlrc", "--no-align", "--tuples-only", "--dbname="+address, "--command="+sql))
}
