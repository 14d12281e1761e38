package cli

import (
	"cmp"
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/model"
)

const revisionHelp = "A revision is named by its hash, by the first 6 or more digits of that, or by a channel that stands at it."

var hashPrefixPattern = regexp.MustCompile(`^[0-9a-f]{6,64}$`)

func shortHash(hash string) string { return hash[:min(len(hash), 12)] }

type revisionHash struct {
	Hash string `json:"hash"`
}

// channelHead is a setting on one channel.
type channelHead struct {
	Key, Channel string
	Revision     revisionHash
}

// remoteSetting is a setting as a server has it.
type remoteSetting struct {
	server   *client
	key      string
	channels []channelHead
}

// findSetting finds a setting by its key or, without one, the only one that the server has.
func findSetting(ctx context.Context, server *client, key string) (*remoteSetting, error) {
	heads, err := allPages(ctx, server,
		`query($after: String) { settings(allChannels: true, after: $after) { nodes { key channel revision { hash } } pageInfo { hasNextPage endCursor } } }`,
		variables{}, func(data struct{ Settings page[channelHead] }) page[channelHead] { return data.Settings })
	if err != nil {
		return nil, err
	}
	var keys []string
	for _, head := range heads {
		keys = append(keys, head.Key)
	}
	switch keys = slices.Compact(keys); {
	case len(keys) == 0:
		return nil, model.Refusef(model.CodeNotFound, "the server has no setting that this key may read; `lorekeep publish` makes one")
	case key == "" && len(keys) > 1:
		return nil, usagef("the server has several settings (%s); choose one with --setting", strings.Join(keys, ", "))
	case key == "":
		key = keys[0]
	case !slices.Contains(keys, key):
		return nil, model.Refusef(model.CodeNotFound, "there is no setting %q, only %s", key, strings.Join(keys, ", "))
	}
	return &remoteSetting{server, key, slices.DeleteFunc(heads, func(head channelHead) bool { return head.Key != key })}, nil
}

// arguments reach the setting through any of its channels, for what does not depend on one.
func (s *remoteSetting) arguments() variables {
	return variables{"setting": s.key, "channel": s.channels[0].Channel}
}

// hashOf returns the hash that a name stands for; see revisionHelp.
func (s *remoteSetting) hashOf(ctx context.Context, name string) (string, error) {
	var channels []string
	for _, head := range s.channels {
		if head.Channel == name || head.Revision.Hash == name {
			return head.Revision.Hash, nil
		}
		channels = append(channels, head.Channel)
	}
	if !hashPrefixPattern.MatchString(name) {
		return "", model.Refusef(model.CodeNotFound, "%q is neither a hash nor a channel of %s, which has %s", name, s.key, strings.Join(channels, ", "))
	}
	type data struct {
		Setting struct{ Revisions page[revisionHash] }
	}
	revisions, err := allPages(ctx, s.server, `query($setting: String!, $channel: String, $after: String) {
		setting(key: $setting, channel: $channel) { revisions(after: $after) { nodes { hash } pageInfo { hasNextPage endCursor } } }
	}`, s.arguments(), func(d data) page[revisionHash] { return d.Setting.Revisions })
	switch revisions = slices.DeleteFunc(revisions, func(r revisionHash) bool { return !strings.HasPrefix(r.Hash, name) }); {
	case err != nil:
		return "", err
	case len(revisions) == 0:
		return "", model.Refusef(model.CodeNotFound, "%s has no revision %s; `lorekeep releases` lists them", s.key, name)
	case len(revisions) > 1:
		return "", usagef("%d revisions begin with %s; give more digits", len(revisions), name)
	}
	return revisions[0].Hash, nil
}

// readRevision selects fields of the revision that a name stands for. Further variables are declared in declarations.
func readRevision[Fields any](ctx context.Context, s *remoteSetting, name, declarations, fields string, more variables) (Fields, error) {
	type data struct{ Setting struct{ Revision Fields } }
	hash, err := s.hashOf(ctx, name)
	if err != nil {
		return data{}.Setting.Revision, err
	}
	arguments := s.arguments()
	arguments["hash"] = hash
	maps.Copy(arguments, more)
	answer, err := call[data](ctx, s.server, `query($setting: String!, $channel: String, $hash: String! `+declarations+`) {
		setting(key: $setting, channel: $channel) { revision(hash: $hash) { `+fields+` } }
	}`, arguments)
	return answer.Setting.Revision, err
}

// hashLength is the number of digits in a revision's whole hash.
const hashLength = 64

// revisionFlags are the flags of a command that reads folders if it is given any, and otherwise a server.
type revisionFlags struct {
	source            *packageSource
	server            *client
	channel, revision string
}

func newRevisionFlags(cmd *cobra.Command) *revisionFlags {
	f := &revisionFlags{source: packageFlags(cmd), server: clientFlags(cmd)}
	cmd.Flags().StringVar(&f.channel, "channel", model.LiveChannel, "without ROOT, the channel to read from the server")
	cmd.Flags().StringVar(&f.revision, "revision", "", "without ROOT, a revision to read instead of the channel's")
	return f
}

func (f *revisionFlags) name() string { return cmp.Or(f.revision, f.channel) }

func (f *revisionFlags) compile(cmd *cobra.Command, roots []string) (*build, error) {
	if f.revision != "" {
		return nil, usagef("--revision reads from a server, so it takes no ROOT")
	}
	return f.source.compileOrReport(cmd, roots)
}

// fetchRevision is readRevision for the revision that the flags name.
func fetchRevision[Fields any](ctx context.Context, f *revisionFlags, declarations, fields string, more variables) (none Fields, err error) {
	setting, err := findSetting(ctx, f.server, f.source.setting)
	if err != nil {
		return none, err
	}
	return readRevision[Fields](ctx, setting, f.name(), declarations, fields, more)
}

// moveFlags are the flags of a command that moves a channel.
type moveFlags struct {
	channel, note string
	// expected is nil unless the flag was given.
	expected       *string
	failOnBreaking bool
}

func newMoveFlags(cmd *cobra.Command) *moveFlags {
	m := &moveFlags{}
	cmd.Flags().StringVar(&m.channel, "channel", model.LiveChannel, "the channel to move")
	cmd.Flags().StringVar(&m.note, "note", "", "why, for the release history")
	cmd.Flags().Func("expected-revision", "refuse unless the channel stands at this `revision`; an empty one expects no release", func(name string) error {
		m.expected = &name
		return nil
	})
	m.breakingFlag(cmd)
	return m
}

func (m *moveFlags) breakingFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&m.failOnBreaking, "fail-on-breaking", false, "fail if the change would break clients of the typed schema")
}

// input returns the fields that the mutations which move a channel share.
func (m *moveFlags) input(ctx context.Context, server *client, key string) (variables, error) {
	input := variables{"setting": key, "channel": m.channel, "note": m.note, "failOnBreaking": m.failOnBreaking}
	switch {
	case m.expected == nil:
	case *m.expected == "", len(*m.expected) == hashLength:
		input["expectedRevision"] = *m.expected
	default:
		setting, err := findSetting(ctx, server, key)
		if err != nil {
			return nil, err
		}
		if input["expectedRevision"], err = setting.hashOf(ctx, *m.expected); err != nil {
			return nil, err
		}
	}
	return input, nil
}

func remoteSettingFlag(cmd *cobra.Command) *string {
	return cmd.Flags().String("setting", "", "the setting's key; needed only when the server has several")
}
