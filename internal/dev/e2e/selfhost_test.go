//go:build e2e

package e2e

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"loadout/internal/dev/testrepo"
)

// publicHost is the name under which a test's app counts as deployed. Clients are told that it means 127.0.0.1.
const publicHost = "app.test"

// server is the services of a compose.yaml, run as local processes from the image's folder.
type server struct {
	t             *testing.T
	project       string
	image         stage
	services      map[string]service
	domain        string
	appPort       int
	offline       []string
	trustingCaddy *http.Client
}

// newServer writes the project's .env, and builds its image.
func newServer(t *testing.T, project string, settings []string, buildEnv ...string) *server {
	t.Helper()
	s := &server{t: t, project: project, domain: fmt.Sprint(publicHost, ":", freePort(t)), appPort: freePort(t)}
	testrepo.Write(t, project, map[string]string{".env": strings.Join(append(settings, "DOMAIN="+s.domain), "\n")})
	s.services = composeServices(t, project)
	s.image = buildImage(t, project, buildEnv...)
	var refused func() []string
	s.offline, refused = loopbackOnly(t)
	t.Cleanup(func() { sameSet(t, "hosts that the server tried to reach", refused(), nil) })
	return s
}

// command prepares a service's own command, or the one that is given, on loopback.
func (s *server) command(name string, words ...string) *exec.Cmd {
	s.t.Helper()
	for _, fallback := range [][]string{s.services[name].Command, s.image.cmd} {
		if len(words) == 0 {
			words = fallback
		}
	}
	env := maps.Clone(s.services[name].Environment)
	for key, value := range env {
		if rest, inImage := strings.CutPrefix(value, s.image.workdir+"/"); inImage {
			env[key] = filepath.Join(s.image.dir, rest)
		}
	}
	cmd := command(s.t, s.image.dir, strings.Replace(words[0], "./", s.image.dir+"/", 1), words[1:]...)
	cmd.Env = environ(slices.Concat(s.offline, s.image.env, assignments(env, ""),
		[]string{"HOST=127.0.0.1", "HOSTNAME=127.0.0.1", fmt.Sprint("PORT=", s.appPort)})...)
	return cmd
}

func (s *server) startApp() (stop func()) {
	s.t.Helper()
	return daemon(s.t, s.command("app"), syscall.SIGKILL, func() bool {
		conn, err := net.Dial("tcp", fmt.Sprint("127.0.0.1:", s.appPort))
		return err == nil && conn.Close() == nil
	})
}

// startProxy runs Caddy on the project's Caddyfile, on loopback and with an authority of its own that nothing else trusts.
func (s *server) startProxy() {
	s.t.Helper()
	site := strings.Replace(testrepo.Read(s.t, s.project, "Caddyfile"),
		"app:"+s.services["app"].Environment["PORT"], fmt.Sprint("127.0.0.1:", s.appPort), 1)
	dir := testrepo.Dir(s.t, map[string]string{"Caddyfile": "{\n\tadmin off\n\tlocal_certs\n\tskip_install_trust\n" +
		"\tauto_https disable_redirects\n\tdefault_bind 127.0.0.1\n}\n" + site})
	cmd := command(s.t, dir, program(s.t, "Caddy (apt install caddy)", "caddy"), "run")
	cmd.Env = environ(append(assignments(s.services["proxy"].Environment, ""), "HOME="+dir, "XDG_DATA_HOME="+dir, "XDG_CONFIG_HOME="+dir)...)
	daemon(s.t, cmd, syscall.SIGKILL, func() bool { return strings.Contains(fmt.Sprint(cmd.Stdout), "certificate obtained successfully") })

	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM([]byte(testrepo.Read(s.t, dir, "caddy/pki/authorities/local/root.crt")))
	s.trustingCaddy = &http.Client{Transport: &http.Transport{
		TLSClientConfig: &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS12},
		DialContext: func(ctx context.Context, network, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, network, strings.Replace(s.domain, publicHost, "127.0.0.1", 1))
		},
	}}
}

// answers waits until a path gives the text over HTTPS.
func (s *server) answers(path, want string) {
	s.t.Helper()
	var got string
	if !eventually(func() bool {
		request, err := http.NewRequestWithContext(s.t.Context(), http.MethodGet, "https://"+s.domain+path, nil)
		testrepo.Must(s.t, err)
		response, err := s.trustingCaddy.Do(request)
		if got = fmt.Sprint(err); err == nil {
			body, _ := io.ReadAll(response.Body) // a part of it fails the comparison
			testrepo.Must(s.t, response.Body.Close())
			got = string(body)
		}
		return strings.Contains(got, want)
	}) {
		s.t.Fatalf("%s lacks %q:\n%.2000s", path, want, got)
	}
}

// composeStandIn runs what `docker compose exec` and `run` are given on this machine, and does nothing for stop and up.
const composeStandIn = `docker() {
	shift
	case $1 in exec | run) shift ;; *) return ;; esac
	while [ "${1#-}" != "$1" ]; do shift; done
	shift
	"$@"
}
`

// followGuide runs the first block of commands under a heading of the guide, and returns what it prints.
func (s *server) followGuide(heading string, env ...string) string {
	s.t.Helper()
	_, section, _ := strings.Cut(testrepo.Read(s.t, s.project, "docs/self-hosting.md"), "\n## "+heading+"\n")
	_, block, _ := strings.Cut(section, "```sh\n")
	block, _, _ = strings.Cut(block, "```")
	cmd := command(s.t, s.image.dir, "sh", "-ec", composeStandIn+block)
	cmd.Env = environ(append(env, "PATH="+postgresBin(s.t)+":"+machine.path)...)
	stdout, _ := output(s.t, cmd)
	return stdout
}

// mailbox stands in for Resend. It returns its address, and the text of all that it has been sent.
func mailbox(t *testing.T) (address string, mail *transcript) {
	mail = &transcript{}
	mock := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var message struct{ Text string }
		if err := json.NewDecoder(r.Body).Decode(&message); err != nil {
			t.Error(err)
		}
		_, _ = fmt.Fprintln(mail, message.Text) // a buffer takes all
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, `{"id": "1"}`) // the app reports a lost reply
	}))
	t.Cleanup(mock.Close)
	return mock.URL, mail
}

// ownSiteFiles are at addresses that the app answers by default, and a job that no request enqueues.
func ownSiteFiles(t *testing.T, project string) map[string]string {
	const definitions = "src/lib/jobs/definitions.ts"
	return map[string]string{
		"public/robots.txt":              "# Our own\n",
		"src/app/(legal)/terms/page.tsx": "export default function Terms() {\n  return <h1>Our own terms</h1>;\n}\n",
		definitions: strings.Replace(testrepo.Read(t, project, definitions), "export const jobs = {", `export const jobs = {
  tick: defineJob({ schedule: { cron: "* * * * *" }, payload: z.object({}), run: () => sendMail({ to: "ada@example.com", subject: "Tick", text: "On schedule" }) }),`, 1),
	}
}

// LOADOUT_PM chooses another package manager.
func TestSelfHostedApp(t *testing.T) {
	slow(t)
	t.Parallel()
	parent := testrepo.Dir(t, nil)
	loadout(t, parent, "create", "acme", "--yes", "--preset=b2b-saas", "--with=docker,storage,content", "--pm="+cmp.Or(os.Getenv("LOADOUT_PM"), "bun"))
	project, secret := filepath.Join(parent, "acme"), rand.Text()+rand.Text()
	testrepo.Write(t, project, ownSiteFiles(t, project))

	superuser, databasePassword := startPostgres(t), rand.Text()+"/@#"
	psql(t, superuser, "create role app superuser login password '"+databasePassword+"'")
	psql(t, superuser, "create database app")
	_, hostAndPort, _ := strings.Cut(strings.TrimSuffix(superuser, "/postgres"), "@")
	resend, mail := mailbox(t)
	s := newServer(t, project, []string{
		"POSTGRES_PASSWORD='" + databasePassword + "'", "DATABASE_URL=postgres://app@" + hostAndPort + "/app", "BETTER_AUTH_SECRET=" + secret,
		"RESEND_API_KEY=re_dummy", "EMAIL_FROM=hello@" + publicHost, "RESEND_BASE_URL=" + resend,
	})
	testrepo.Must(t, os.RemoveAll(filepath.Join(project, "node_modules")))
	sameSet(t, "services", slices.Collect(maps.Keys(s.services)), []string{"proxy", "app", "worker", "migrate", "db"})
	for _, name := range []string{"app", "worker"} {
		if got := s.services[name].DependsOn["migrate"].Condition; got != "service_completed_successfully" {
			t.Errorf("%s waits for the migrations with %q", name, got)
		}
	}
	if found, _ := command(t, s.image.dir, "grep", "-rlF", secret, ".").Output(); len(found) > 0 { // it fails if there is none
		t.Errorf("the image holds a secret in:\n%s", found)
	}
	t.Log("the image's folder: ", run(t, s.image.dir, "du", "-sh"))

	output(t, s.command("app", "npm", "run", "preflight"))
	output(t, s.command("migrate"))
	startWorker := func() func() { return daemon(t, s.command("worker"), syscall.SIGTERM, func() bool { return true }) }
	stops := []func(){s.startApp(), startWorker()}
	s.startProxy()
	for path, want := range map[string]string{
		"/api/health": `"ok"`, "/robots.txt": "# Our own", "/terms": "Our own terms", "/privacy": "Draft", "/social-preview.png": "PNG",
		"/sitemap.xml": "https://" + s.domain + "/docs", "/docs/writing/pages": "https://" + s.domain + "/social-preview.png",
	} {
		s.answers(path, want)
	}
	v := s.signUpAndUpload(mail)
	if out, _ := output(t, s.command("app", "npm", "run", "admin:grant", "--", email)); !strings.Contains(out, email) {
		t.Errorf("admin:grant says %s", out)
	}
	if !eventually(func() bool { return strings.Contains(mail.String(), "On schedule") }) {
		t.Errorf("the worker ran no scheduled job. The mail is:\n%s", mail)
	}

	host, port, _ := strings.Cut(hostAndPort, ":")
	s.loseAndRestore(stops, strings.TrimSuffix(superuser, "postgres")+"app", "PGHOST="+host, "PGPORT="+port, "PGPASSWORD="+databasePassword)
	s.startApp()
	v.goTo("/files")
	v.reach("/files", "notes.txt")
	v.waitUntil("downloading the restored file", `fetch(document.querySelector('a[aria-label^="Download"]').href).then((r) => r.text()).then((text) => { document.title = text }) && document.title === "My notes"`)
}

func (s *server) signUpAndUpload(mail *transcript) visit {
	v := visit{browser: newBrowser(s.t), origin: "https://" + s.domain}
	v.goTo("/sign-up")
	v.submit(map[string]string{"name": "Ada", "email": email, "password": password})
	v.reach("/check-email", email) // the mail goes out before the browser has its cookie
	link := regexp.MustCompile(`https://\S+/verify-email\S+`)
	if !eventually(func() bool { return link.MatchString(mail.String()) }) {
		s.t.Fatalf("no link was mailed. The tab shows %s", v.page())
	}
	v.open(link.FindString(mail.String()))
	v.reach("/dashboard", "Welcome, Ada.")
	v.goTo("/files")
	v.uploadFiles(filepath.Join(testrepo.Dir(s.t, map[string]string{"notes.txt": "My notes"}), "notes.txt"))
	v.waitUntil("uploading", `document.querySelector('a[aria-label^="Download"]') !== null`)
	return v
}

// loseAndRestore backs up as the guide says, deletes the users and their files, and restores as the guide says.
func (s *server) loseAndRestore(stops []func(), database string, login ...string) {
	home := s.t.TempDir()
	s.followGuide("Backing up", append(login, "HOME="+home)...)
	for _, stop := range stops {
		stop()
	}
	psql(s.t, database, `truncate "user" cascade`)
	testrepo.Must(s.t, os.RemoveAll(filepath.Join(s.image.dir, "uploads")))

	damaged := testrepo.Dir(s.t, map[string]string{"database.dump": "PGDMP, and then nothing"})
	if out := s.followGuide("Restoring", append(login, "backup="+damaged)...); strings.Contains(out, "Restored.") {
		s.t.Error("a damaged backup was restored")
	}
	if got := psql(s.t, database, `select count(*) from "user"`); got != "0" {
		s.t.Errorf("after a failed restore there are %s users", got)
	}
	backup := strings.TrimSpace(run(s.t, home, "sh", "-c", `echo "$PWD"/backups/*`))
	if out := s.followGuide("Restoring", append(login, "backup="+backup)...); !strings.Contains(out, "Restored.") {
		s.t.Fatalf("the restore says %s", out)
	}
	output(s.t, s.command("migrate"))
}

func TestSelfHostedGoService(t *testing.T) {
	slow(t)
	t.Parallel()
	cache := strings.TrimSpace(run(t, "", "go", "env", "GOCACHE"))
	s := newServer(t, create(t, "--preset=go-service", "--with=docker"), nil, "GOPROXY=off", "GOCACHE="+cache)
	sameSet(t, "services", slices.Collect(maps.Keys(s.services)), []string{"proxy", "app"})
	s.startApp()
	s.startProxy()
	s.answers("/healthz", `"ok"`)
}

func TestComposeHasOnlyWhatASelectionNeeds(t *testing.T) {
	slow(t)
	t.Parallel()
	for preset, want := range map[string][]string{
		"minimal": {"proxy", "app"}, "indie-saas": {"proxy", "app", "migrate", "db"}, "supabase-saas": {"proxy", "app", "migrate"},
	} {
		project := create(t, "--preset="+preset, "--with=docker")
		testrepo.Write(t, project, map[string]string{".env": "DOMAIN=" + publicHost + "\nPOSTGRES_PASSWORD=unused\n"})
		sameSet(t, preset+"'s services", slices.Collect(maps.Keys(composeServices(t, project))), want)
	}
}
