package client

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/internal/edge/cli"
	"github.com/lorekeep/lorekeep/model"
)

const RevisionHelp = "A revision is named by its hash, by the first 6 or more digits of that, or by a channel that stands at it."

var hashPrefixPattern = regexp.MustCompile(`^[0-9a-f]{6,64}$`)

type RevisionHash struct {
	Hash string `json:"hash"`
}

// ChannelHead is a setting on one channel.
type ChannelHead struct {
	Key, Channel string
	Revision     RevisionHash
}

// Setting is a setting as a server has it.
type Setting struct {
	Server   *Client
	Key      string
	Channels []ChannelHead
}

// FindSetting finds a setting by its key or, without one, the only one that the server has.
func FindSetting(ctx context.Context, server *Client, key string) (*Setting, error) {
	heads, err := AllPages(ctx, server,
		`query($after: String) { settings(allChannels: true, after: $after) { nodes { key channel revision { hash } } pageInfo { hasNextPage endCursor } } }`,
		Variables{}, func(data struct{ Settings Page[ChannelHead] }) Page[ChannelHead] { return data.Settings })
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
		return nil, cli.Usagef("the server has several settings (%s); choose one with --setting", strings.Join(keys, ", "))
	case key == "":
		key = keys[0]
	case !slices.Contains(keys, key):
		return nil, model.Refusef(model.CodeNotFound, "there is no setting %q, only %s", key, strings.Join(keys, ", "))
	}
	return &Setting{server, key, slices.DeleteFunc(heads, func(head ChannelHead) bool { return head.Key != key })}, nil
}

// Arguments reach the setting through any of its channels, for what does not depend on one.
func (s *Setting) Arguments() Variables {
	return Variables{"setting": s.Key, "channel": s.Channels[0].Channel}
}

// HashOf returns the hash that a name stands for; see revisionHelp.
func (s *Setting) HashOf(ctx context.Context, name string) (string, error) {
	var channels []string
	for _, head := range s.Channels {
		if head.Channel == name || head.Revision.Hash == name {
			return head.Revision.Hash, nil
		}
		channels = append(channels, head.Channel)
	}
	if !hashPrefixPattern.MatchString(name) {
		return "", model.Refusef(model.CodeNotFound, "%q is neither a hash nor a channel of %s, which has %s", name, s.Key, strings.Join(channels, ", "))
	}
	type data struct {
		Setting struct{ Revisions Page[RevisionHash] }
	}
	revisions, err := AllPages(ctx, s.Server, `query($setting: String!, $channel: String, $after: String) {
		setting(key: $setting, channel: $channel) { revisions(after: $after) { nodes { hash } pageInfo { hasNextPage endCursor } } }
	}`, s.Arguments(), func(d data) Page[RevisionHash] { return d.Setting.Revisions })
	switch revisions = slices.DeleteFunc(revisions, func(r RevisionHash) bool { return !strings.HasPrefix(r.Hash, name) }); {
	case err != nil:
		return "", err
	case len(revisions) == 0:
		return "", model.Refusef(model.CodeNotFound, "%s has no revision %s; `lorekeep releases` lists them", s.Key, name)
	case len(revisions) > 1:
		return "", cli.Usagef("%d revisions begin with %s; give more digits", len(revisions), name)
	}
	return revisions[0].Hash, nil
}

// ReadRevision selects fields of the revision that a name stands for. Further variables are declared in declarations.
func ReadRevision[Fields any](ctx context.Context, s *Setting, name, declarations, fields string, more Variables) (Fields, error) {
	type data struct{ Setting struct{ Revision Fields } }
	hash, err := s.HashOf(ctx, name)
	if err != nil {
		return data{}.Setting.Revision, err
	}
	arguments := s.Arguments()
	arguments["hash"] = hash
	maps.Copy(arguments, more)
	answer, err := Call[data](ctx, s.Server, `query($setting: String!, $channel: String, $hash: String! `+declarations+`) {
		setting(key: $setting, channel: $channel) { revision(hash: $hash) { `+fields+` } }
	}`, arguments)
	return answer.Setting.Revision, err
}

// HashLength is the number of digits in a revision's whole hash.
const HashLength = 64

func SettingFlag(cmd *cobra.Command) *string {
	return cmd.Flags().String("setting", "", "the setting's key; needed only when the server has several")
}
