package cli

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

const (
	variablePrefix = "ULAK_"
	configVariable = variablePrefix + "CONFIG"
)

// loader fills in options from a command's flags, the environment and the config file.
type loader struct {
	*options
	command    *cobra.Command
	used       []setting
	flags      map[string]*flagText
	configPath string
}

// flagText only collects, so that all sources are parsed alike and pflag never quotes a secret in an error.
type flagText struct {
	value
	given []string
}

func (f *flagText) Set(text string) error {
	f.given = append(f.given, text)
	return nil
}

func (f *flagText) Type() string   { return f.form }
func (f *flagText) String() string { return f.standard }

// addSettings gives command the named settings, or all if none is named. It ignores the others' variables and keys,
// so that every command can share one environment and one file.
func addSettings(command *cobra.Command, names ...string) *loader {
	l := &loader{options: defaultOptions(), command: command, flags: map[string]*flagText{}}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVar(&l.configPath, "config", "", "TOML `file` of settings and profiles")
	for _, s := range l.settings() {
		if len(names) > 0 && !slices.Contains(names, s.name) {
			continue
		}
		l.used, l.flags[s.name] = append(l.used, s), &flagText{value: s.value}
		if flag := flags.VarPF(l.flags[s.name], s.name, "", s.usage); s.value.form == toggleForm {
			flag.NoOptDefVal, flag.DefValue = "true", "false"
		}
	}
	return l
}

// load reads the settings of a command that logs.
func (l *loader) load() (*options, error) {
	if _, err := l.read(); err != nil {
		return nil, err
	}
	l.Logger = newLogger(l.command.ErrOrStderr(), l.logFormat, l.logLevel)
	l.warnOfUnknownVariables()
	return l.options, nil
}

// read applies the file, the variables and the flags in turn, so that the later wins and a bad value in any is found.
func (l *loader) read() (*options, error) {
	for _, apply := range []func() error{l.applyFile, l.applyVariables, l.applyFlags} {
		if err := apply(); err != nil {
			return nil, err
		}
	}
	return l.options, nil
}

func (l *loader) applyFile() error {
	path, origin := l.configPath, "--config"
	if !l.command.Flags().Changed("config") {
		path, origin = strings.TrimSpace(os.Getenv(configVariable)), configVariable
	}
	if path == "" {
		return nil
	}
	file, err := readConfigFile(path, l.settings())
	if err != nil {
		return fmt.Errorf("%s: %w", origin, err)
	}
	l.ProfilesTOML = file.text
	for _, s := range l.used {
		if entry, given := file.entries[s.name]; given {
			if err := l.apply(s, entry.key+" in "+path, entry.items); err != nil {
				return err
			}
		}
	}
	return nil
}

func (l *loader) applyVariables() error {
	for _, s := range l.used {
		text, given := os.LookupEnv(s.variable())
		// Templates such as Compose files turn a variable that is not set into an empty one.
		if !given || strings.TrimSpace(text) == "" && !s.value.clearable {
			continue
		}
		items := []string{text}
		if s.value.repeatable {
			items = strings.Split(text, ",")
		}
		if err := l.apply(s, s.variable(), items); err != nil {
			return err
		}
	}
	return nil
}

func (l *loader) applyFlags() error {
	for _, s := range l.used {
		items := l.flags[s.name].given
		if len(items) == 0 {
			continue
		}
		if !s.value.repeatable {
			items = items[len(items)-1:]
		}
		if err := l.apply(s, "--"+s.name, items); err != nil {
			return err
		}
	}
	return nil
}

func (l *loader) apply(s setting, origin string, items []string) error {
	if s.value.repeatable && !s.value.hasCommas {
		items = strings.Split(strings.Join(items, ","), ",")
	}
	if err := s.value.set(items); err != nil {
		return fmt.Errorf("%s: %w", origin, err)
	}
	l.origins[s.name] = origin
	return nil
}

// warnOfUnknownVariables does not stop start-up, because Kubernetes sets ULAK_PORT and more for a service named ulak.
func (l *loader) warnOfUnknownVariables() {
	known := append([]string{configVariable}, clientVariables...)
	for _, s := range l.settings() {
		known = append(known, s.variable())
	}
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, variablePrefix) && !slices.Contains(known, name) {
			l.Logger.Warn("ignoring a variable that is not a setting", "variable", name)
		}
	}
}

// withOrigin adds where a setting came from to an error that starts with its name, as those of ulak.Open do.
func (o *options) withOrigin(err error) error {
	first, _, _ := strings.Cut(err.Error(), " ")
	if origin, given := o.origins[strings.Trim(first, "-:")]; given {
		return fmt.Errorf("%w (set by %s)", err, origin)
	}
	return err
}
