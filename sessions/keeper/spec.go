package keeper

import (
	"cmp"
	"encoding/json"
	"io"
	"time"

	"perch/sessions/agent"
	"perch/sessions/agent/agents"
)

// Spec is all that a keeper needs. It arrives on a pipe, since Env may hold tokens.
type Spec struct {
	Address    Address  `json:"address"`
	Version    string   `json:"version"`
	Path       string   `json:"path"`
	Args       []string `json:"args"` // with the program's name first
	Env        []string `json:"env"`
	Dir        string   `json:"dir"`
	Scrollback int      `json:"scrollback"`
	// Shell says that the program is an interactive shell. It and ReportLastLine each fill fields of the State.
	Shell          bool `json:"shell,omitempty"`
	ReportLastLine bool `json:"report_last_line,omitempty"`
	// RestingSince is set for a restore, so that the session's age goes on from where it was.
	RestingSince time.Time `json:"resting_since,omitzero"`
	// Options are the agent's own. They travel under its Kind as the key, as they do for older versions.
	Kind    agent.Kind      `json:"-"`
	Options json.RawMessage `json:"-"`
}

// members is a JSON object whose values are left as they are.
type members map[agent.Kind]json.RawMessage

func (s Spec) encode() ([]byte, error) {
	data, err := json.Marshal(s)
	if err != nil {
		return nil, err
	}
	all := members{s.Kind: s.Options}
	if err := json.Unmarshal(data, &all); err != nil {
		return nil, err
	}
	return json.Marshal(all)
}

func readSpec(in io.Reader) (s Spec, err error) {
	var data json.RawMessage
	if err := json.NewDecoder(in).Decode(&data); err != nil {
		return s, err
	}
	var all members
	if err := cmp.Or(json.Unmarshal(data, &s), json.Unmarshal(data, &all)); err != nil {
		return s, err
	}
	s.Kind = agents.Exec // for which an older app gives no key
	for _, a := range agents.All {
		if options, found := all[a.Kind()]; found {
			s.Kind, s.Options = a.Kind(), options
		}
	}
	return s, nil
}

// olderOptions are how an older app, whose binary has been replaced, passes the first prompt.
type olderOptions struct {
	// Leftover's First is the prompt. It is among the arguments too, unless Paste says that it is too long for that.
	Leftover Leftover `json:"leftover"`
	Paste    bool     `json:"paste"`
}

func (s Spec) fromOlderApp() (older olderOptions) {
	_ = json.Unmarshal(s.Options, &older) // an agent may have no options
	return older
}
