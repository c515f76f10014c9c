package settings

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

const variablePrefix = "ULAK_"

// These variables are no settings of the server, but may share its environment.
const (
	configVariable = variablePrefix + "CONFIG"
	ServerVariable = variablePrefix + "SERVER"
	APIKeyVariable = variablePrefix + "API_KEY"
	TenantVariable = variablePrefix + "TENANT"
	SecretVariable = variablePrefix + "SECRET"
)

// OtherVariables lists the variables that are no settings.
func OtherVariables() []string {
	return []string{configVariable, ServerVariable, APIKeyVariable, TenantVariable, SecretVariable}
}

// Loader fills in options from a command's flags, the environment and the config file.
type Loader struct {
	*Options
	flagSet    *pflag.FlagSet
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

// IsSetting reports whether a flag is also a variable and a key of the config file.
func IsSetting(flag *pflag.Flag) bool {
	_, is := flag.Value.(*flagText)
	return is
}

// AddFlags adds the named settings, or all if none is named. The loader ignores the others' variables and keys,
// so that every command can share one environment and one file.
func AddFlags(flags *pflag.FlagSet, names ...string) *Loader {
	l := &Loader{Options: Defaults(), flagSet: flags, flags: map[string]*flagText{}}
	flags.SortFlags = false
	flags.StringVar(&l.configPath, "config", "", "TOML `file` of settings and profiles")
	for _, s := range l.settings() {
		if len(names) > 0 && !slices.Contains(names, s.name) {
			continue
		}
		l.used = append(l.used, s)
		l.flags[s.name] = &flagText{value: s.value}
		flag := flags.VarPF(l.flags[s.name], s.name, "", s.usage)
		if s.value.form == toggleForm {
			flag.NoOptDefVal = "true"
			flag.DefValue = "false"
		}
	}
	return l
}

// Load is Read for a command that logs.
func (l *Loader) Load(log io.Writer) (*Options, error) {
	if _, err := l.Read(); err != nil {
		return nil, err
	}
	l.Logger = l.NewLogger(log, l.LogLevel)
	l.warnOfUnknownVariables()
	return l.Options, nil
}

// Read applies the file, the variables and the flags in turn, so that the later wins and a bad value in any is found.
func (l *Loader) Read() (*Options, error) {
	for _, apply := range []func() error{l.applyFile, l.applyVariables, l.applyFlags} {
		if err := apply(); err != nil {
			return nil, err
		}
	}
	l.Sources = l.Brokers.sources()
	return l.Options, nil
}

func (l *Loader) applyFile() error {
	path, origin := l.configPath, "--config"
	if !l.flagSet.Changed("config") {
		path = strings.TrimSpace(os.Getenv(configVariable))
		origin = configVariable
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

func (l *Loader) applyVariables() error {
	for _, s := range l.used {
		text, given := os.LookupEnv(Variable(s.name))
		// Templates such as Compose files turn a variable that is not set into an empty one.
		if !given || strings.TrimSpace(text) == "" && !s.value.clearable {
			continue
		}
		items := []string{text}
		if s.value.byLine {
			items = strings.Split(text, "\n")
		} else if s.value.repeatable {
			items = strings.Split(text, ",")
		}
		if err := l.apply(s, Variable(s.name), items); err != nil {
			return err
		}
	}
	return nil
}

func (l *Loader) applyFlags() error {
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

func (l *Loader) apply(s setting, origin string, items []string) error {
	if s.value.repeatable && !s.value.hasCommas {
		items = strings.Split(strings.Join(items, ","), ",")
	}
	if err := s.value.set(items); err != nil {
		return fmt.Errorf("%s: %w", origin, err)
	}
	l.Origins[s.name] = origin
	return nil
}

// warnOfUnknownVariables does not stop start-up, because Kubernetes sets ULAK_PORT and more for a service named ulak.
func (l *Loader) warnOfUnknownVariables() {
	known := OtherVariables()
	for _, s := range l.settings() {
		known = append(known, Variable(s.name))
	}
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, variablePrefix) && !slices.Contains(known, name) {
			l.Logger.Warn("ignoring a variable that is not a setting", "variable", name)
		}
	}
}
