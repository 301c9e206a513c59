package survey

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"strings"

	"loadout/internal/plan/merge"
	"loadout/internal/text"
)

// dependencies holds a manifest's packages by their normal names, each with whether it is only for development.
type dependencies map[string]bool

// normalName lets names be compared as the registries do, most of which ignore case, and some _ against -.
func normalName(name string) string { return strings.ReplaceAll(strings.ToLower(name), "_", "-") }

func (d dependencies) add(name string, dev bool) {
	name = normalName(name)
	if wasDev, known := d[name]; name != "" && (!known || wasDev) {
		d[name] = dev
	}
}

// readDependencies reads a manifest of any ecosystem, by its file's name.
func (s *Survey) readDependencies(name string) (dependencies, error) {
	d, base := dependencies{}, path.Base(name)
	switch extension := path.Ext(base); {
	case extension == ".json":
		return d, d.readJSON(s.files.read(name))
	case extension == ".toml" || base == "Pipfile":
		return d, d.readTOML(s.files.read(name))
	case extension == ".xml" || strings.HasSuffix(extension, "proj"):
		return d, d.readXML(s.files.read(name))
	}
	// The rest are programs or lists, in which a dependency takes one line.
	if source := dependencyLine(base); source != "" {
		devLine := s.expression(`^\s*test[A-Z]|add_development_dependency|only: *\[? *:(dev|test)`)
		devFile := strings.Contains(base, "dev") || strings.Contains(base, "test")
		for line := range strings.Lines(string(s.files.read(name))) {
			if line = strings.TrimSpace(line); strings.HasPrefix(line, "#") || strings.HasPrefix(line, "//") {
				continue
			}
			for _, match := range s.expression(source).FindAllStringSubmatch(line, -1) {
				d.add(match[1], devFile || devLine.MatchString(line))
			}
		}
	}
	return d, nil
}

// dependencyLine returns a regular expression whose group is a dependency's name, or "" for a file that lists none.
func dependencyLine(base string) string {
	switch extension := path.Ext(base); {
	case base == "go.mod":
		return `^(?:require\s+)?(\S+)\s+v\d\S*$` // an indirect one ends in a comment
	case base == "Gemfile" || extension == ".gemspec":
		return `(?:^gem|_dependency)[\s(]+["']([^"']+)`
	case base == "mix.exs":
		return `\{:(\w+),`
	case extension == ".gradle" || extension == ".kts":
		return `["']([a-z][\w-]*(?:\.[\w-]+)+(?::[\w.-]+)?)`
	case base == "setup.py":
		return `["']([A-Za-z][\w.-]*)\s*(?:["'\[<>=~!;])`
	case extension == ".txt" || extension == ".in" || extension == ".cfg":
		return `^([A-Za-z][\w.-]*)\s*(?:$|[\[<>~!;@#]|==)`
	}
	return ""
}

func (d dependencies) readJSON(data []byte) error {
	var manifest map[string]any
	if err := json.Unmarshal(data, &manifest); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			return fmt.Errorf("line %d is not valid JSON", text.LineAt(data, min(int(syntax.Offset), len(data))))
		}
		return errors.New("it is not a JSON object")
	}
	for section, dev := range map[string]bool{"dependencies": false, "require": false, "devDependencies": true, "require-dev": true} {
		packages, _ := manifest[section].(map[string]any)
		for name := range packages {
			d.add(name, dev)
		}
	}
	return nil
}

func (d dependencies) readTOML(data []byte) error {
	manifest, err := merge.DecodeTOML("", data)
	if err != nil {
		line, _, _ := strings.Cut(strings.TrimPrefix(err.Error(), ":"), ":")
		return fmt.Errorf("line %s is not valid TOML", line)
	}
	d.readTable(manifest, false)
	return nil
}

// readTable finds the dependency sections of Cargo, Gradle's catalog, and Python's several tools, at any depth.
func (d dependencies) readTable(table map[string]any, dev bool) {
	for key, value := range table {
		inner, _ := value.(map[string]any)
		switch key {
		case "dependencies", "dev-dependencies", "build-dependencies", "packages", "dev-packages", "libraries", "plugins":
			d.readList(value, dev || strings.HasPrefix(key, "dev-"))
		case "dependency-groups", "optional-dependencies":
			for _, group := range inner {
				d.readList(group, true)
			}
		default:
			d.readTable(inner, dev || key == "group" || key == "envs")
		}
	}
}

// readList takes a list of requirements such as "psycopg[binary]>=3", or a table with a key for each package.
func (d dependencies) readList(value any, dev bool) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			requirement, _ := item.(string)
			d.add(requirement[:strings.IndexAny(requirement+" ", " [<>=~!;@(")], dev)
		}
	case map[string]any:
		for name, about := range value {
			if group, isGroup := about.([]any); isGroup {
				d.readList(group, dev)
			}
			fields, _ := about.(map[string]any)
			for _, field := range []string{"module", "id", "package"} {
				if realName, given := fields[field].(string); given {
					name = realName
				}
			}
			d.add(name, dev)
		}
	}
}

// readXML reads Maven's group:artifact pairs and MSBuild's package references.
func (d dependencies) readXML(data []byte) error {
	decoder := xml.NewDecoder(bytes.NewReader(data))
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil } // names are ASCII
	decoder.Entity = xml.HTMLEntity
	group, content := "", ""
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			line, _ := decoder.InputPos()
			return fmt.Errorf("line %d is not valid XML", line)
		}
		switch token := token.(type) {
		case xml.CharData:
			content = strings.TrimSpace(string(token))
		case xml.StartElement:
			for _, a := range token.Attr {
				if a.Name.Local == "Sdk" || (token.Name.Local == "PackageReference" && a.Name.Local == "Include") {
					d.add(a.Value, false)
				}
			}
		case xml.EndElement:
			switch token.Name.Local {
			case "groupId":
				group = content
			case "artifactId":
				d.add(group+":"+content, false)
			}
		}
	}
}

// matching returns the packages that have one of the names. A name can end in *.
func (d dependencies) matching(names []string, notDev bool) (found []string) {
	for _, name := range names {
		start, isPrefix := strings.CutSuffix(normalName(name), "*")
		if dev, has := d[start]; has && (!dev || !notDev) {
			found = append(found, start)
		} else if isPrefix {
			for own, dev := range d {
				if strings.HasPrefix(own, start) && (!dev || !notDev) {
					found = append(found, own)
				}
			}
		}
	}
	return sorted(found)
}

// expression compiles a regular expression once. Those of manifests have been checked.
func (s *Survey) expression(source string) *regexp.Regexp {
	if s.expressions[source] == nil {
		s.expressions[source] = regexp.MustCompile("(?m)" + source)
	}
	return s.expressions[source]
}
