package builder

import (
	"fmt"
	"math/rand/v2"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"loadout/internal/catalog/resolve"
	"loadout/internal/dev/testrepo"
	"loadout/internal/project/projecttest"
)

func TestABadURLSaysWhatIsWrong(t *testing.T) {
	t.Parallel()
	b := launch(t, "./kits")
	unnamed := url.QueryEscape(filepath.Join(b.env.Dir, "unnamed"))
	for query, want := range map[string]string{
		"preset=indie-sass":                       "did you mean indie-saas",
		"with=strpe":                              "did you mean stripe",
		"wyth=stripe":                             "did you mean with",
		"with=neon&with=stripe":                   "given twice",
		"without=postgres":                        "cannot drop postgres",
		"pm=yarn":                                 "unknown package manager",
		"install=maybe":                           "install=no",
		"posthog.region=mars":                     `unknown value "mars"`,
		"posthog.regoin=eu":                       "did you mean region",
		"preset=minimal&posthog.region=eu":        "not in the selection",
		"with=deploy&deploy.host=a%0Ab":           "one line",
		"name=" + strings.Repeat("n", 101):        "1 to 100 characters",
		"name=%zz":                                "invalid URL escape",
		"with=./unnamed":                          "unknown battery",
		"with=" + unnamed:                         "unknown battery",
		"without=" + unnamed:                      "unknown battery",
		"on=file://" + unnamed:                    "unknown battery",
		"preset=./kits/presets/house.yaml":        "unknown preset",
		"preset=minimal&without=nextjs,core&on=x": "cannot drop nextjs",
	} {
		if got := b.ask(t, query).Error; !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", query, got, want)
		}
	}
	for _, name := range []string{"../unnamed/battery.yaml", unnamed + "/battery.yaml"} {
		if w := b.fetch("/api/file?file=" + name); w.Code != 400 {
			t.Errorf("%s: %d %s", name, w.Code, w.Body)
		}
	}
}

func TestEachSelectionHasOneURL(t *testing.T) {
	t.Parallel()
	b := launch(t, "./kits")
	for query, want := range map[string]string{
		"pm=npm&with=Stripe,,stripe&posthog.region=us&name=+":    "preset=indie-saas&pm=npm",
		"pm=npm&preset=minimal&without=stripe&with=notes,sentry": "preset=minimal&with=notes,sentry&pm=npm",
		"pm=npm&preset=house&posthog.region=eu":                  "preset=house&pm=npm",
		"pm=npm&preset=house&posthog.region=us&name=a%26b":       "preset=house&posthog.region=us&name=a%26b&pm=npm",
		"pm=npm&posthog.region=eu&off=posthog":                   "preset=indie-saas&without=posthog&pm=npm",
		"pm=npm&on=sentry~2":                                     "preset=indie-saas&with=sentry~2&without=sentry&pm=npm",
	} {
		if got := b.shows(t, query).Query; got != want {
			t.Errorf("%s: got %s, want %s", query, got, want)
		}
	}
}

func TestAConflictIsExplainedAndResolved(t *testing.T) {
	t.Parallel()
	b := launch(t, "./kits")
	for _, c := range []struct{ query, message, on, off string }{
		{"off=postgres", " and stripe cannot do without postgres.", "resend", "stripe"},
		{"on=plain", `plain and nextjs both provide "stack", and a project has only one. These would leave with nextjs: shadcn, `, "plain", "nextjs"},
		{"preset=minimal&with=plain&without=shadcn,daylight&on=sentry", `sentry needs nextjs. nextjs and plain both provide "stack"`, "sentry", "plain"},
	} {
		conflict := b.ask(t, c.query).Conflict
		if conflict == nil || !strings.Contains(conflict.Message, c.message) {
			t.Errorf("%s: got %+v", c.query, conflict)
		} else if after := b.shows(t, conflict.Query).Switches; !after[c.on].On || after[c.off].On {
			t.Errorf("%s resolves to %s", c.query, conflict.Query)
		}
	}
	switches := b.shows(t, "preset=minimal&with=sentry").Switches
	for id, want := range map[string]string{"better-auth": "Brings postgres", "sentry~2": "Replaces sentry", "plain": "Rules out nextjs", "guard": "Needed by core"} {
		if !strings.HasPrefix(switches[id].Hint, want) {
			t.Errorf("%s: got %q, want %q", id, switches[id].Hint, want)
		}
	}
	if hint := b.shows(t, "").Switches["stripe"].Hint; hint != "" {
		t.Errorf("what only stripe brings does not hold it in place: %s", hint)
	}
}

func sortedRefs(members []resolve.Member) (list []string) {
	for _, m := range members {
		list = append(list, m.Battery.Ref())
	}
	return slices.Sorted(slices.Values(list))
}

// After any clicks, the flags, the URL and the preset's file all come to what the switch promised.
func TestEveryWayOutHoldsTheSelection(t *testing.T) {
	t.Parallel()
	b := launch(t, "./kits")
	fresh, random := projecttest.Env(t, b.env.Dir).Catalog, rand.New(rand.NewPCG(1, 2))
	for _, start := range b.presets.ids {
		s, err := b.parse(url.Values{"preset": {start}})
		testrepo.Must(t, err)
		for range 150 {
			battery, turn := b.batteries.all[random.IntN(len(b.batteries.all))], resolve.SwitchOn
			if s.has(battery) {
				turn = resolve.SwitchOff
			}
			promised, _, err := turn(b.env.Catalog, s.members, battery)
			if len(promised) == 0 {
				continue
			}
			testrepo.Must(t, err)
			step := fmt.Sprintf("%s, then %s", b.query(s), battery.Ref())
			same := func(what string, got []resolve.Member, err error) {
				if err != nil || !slices.Equal(sortedRefs(got), sortedRefs(promised)) {
					t.Fatalf("%s: %s gives %v, %v; want %v", step, what, sortedRefs(got), err, sortedRefs(promised))
				}
			}
			s, _, err = b.flip(s, b.batteries.id(battery), !s.has(battery))
			same("the flip", s.members, err)
			query, _ := url.ParseQuery(b.query(s))
			again, err := b.parse(query)
			if same("the URL", again.members, err); b.query(again) != b.query(s) {
				t.Fatalf("%s: %s became %s", step, b.query(s), b.query(again))
			}
			data, err := s.presetFile()
			testrepo.Must(t, err)
			testrepo.Write(t, b.env.Dir, map[string]string{"saved.yaml": string(data)})
			preset, err := fresh.Preset("./saved.yaml")
			testrepo.Must(t, err)
			members, err := resolve.Preset(fresh, preset, nil, nil)
			same("the preset\n"+string(data), members, err)
		}
	}
}
