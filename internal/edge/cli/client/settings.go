package client

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/internal/edge/cli"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client/generated"
	"github.com/lorekeep/lorekeep/model"
)

// RevisionHelp tells users how to name a revision.
const RevisionHelp = "A revision is named by its hash, by the first 6 or more digits of that, or by a channel that stands at it."

var hashPrefixPattern = regexp.MustCompile(`^[0-9a-f]{6,64}$`)

// Setting is a setting as a server has it.
type Setting struct {
	Server   *Client
	Key      string
	Channels []generated.ChannelHead
}

// FindSetting finds a setting by its key or, without one, the only one that the server has.
func FindSetting(ctx context.Context, server *Client, key string) (*Setting, error) {
	heads, err := AllNodes(func(after *string) (Page[generated.ChannelHead], error) {
		data, err := generated.ChannelHeads(ctx, server, after)
		return &data.Settings, err
	})
	if err != nil {
		return nil, err
	}
	var keys []string
	for _, head := range heads {
		keys = append(keys, head.Key)
	}
	keys = slices.Compact(keys)
	switch {
	case len(keys) == 0:
		return nil, model.Refusef(model.CodeNotFound, "the server has no setting that this key may read; `lorekeep publish` makes one")
	case key == "" && len(keys) > 1:
		return nil, cli.Usagef("the server has several settings (%s); choose one with --setting", strings.Join(keys, ", "))
	case key == "":
		key = keys[0]
	case !slices.Contains(keys, key):
		return nil, model.Refusef(model.CodeNotFound, "there is no setting %q, only %s", key, strings.Join(keys, ", "))
	}
	heads = slices.DeleteFunc(heads, func(head generated.ChannelHead) bool { return head.Key != key })
	return &Setting{server, key, heads}, nil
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
		return "", model.Refusef(model.CodeNotFound, "%q is neither a hash nor a channel of %s, which has %s",
			name, s.Key, strings.Join(channels, ", "))
	}
	revisions, err := AllNodes(func(after *string) (Page[generated.RevisionHash], error) {
		data, err := generated.RevisionHashes(ctx, s.Server, s.Key, s.Channels[0].Channel, after)
		return &data.Setting.Revisions, err
	})
	revisions = slices.DeleteFunc(revisions, func(r generated.RevisionHash) bool { return !strings.HasPrefix(r.Hash, name) })
	switch {
	case err != nil:
		return "", err
	case len(revisions) == 0:
		return "", model.Refusef(model.CodeNotFound, "%s has no revision %s; `lorekeep releases` lists them", s.Key, name)
	case len(revisions) > 1:
		return "", cli.Usagef("%d revisions begin with %s; give more digits", len(revisions), name)
	}
	return revisions[0].Hash, nil
}

// HasChannel reports whether a name is one of the setting's channels.
func (s *Setting) HasChannel(name string) bool {
	return slices.ContainsFunc(s.Channels, func(head generated.ChannelHead) bool { return head.Channel == name })
}

// Select returns the release that a name stands for: a channel's current one, or else the latest of a revision.
func (s *Setting) Select(ctx context.Context, name string) (generated.ReleaseSelector, error) {
	if s.HasChannel(name) {
		return generated.ReleaseSelector{Channel: &name}, nil
	}
	hash, err := s.HashOf(ctx, name)
	return generated.ReleaseSelector{Revision: &hash}, err
}

// HashLength is the number of digits in a revision's whole hash.
const HashLength = 64

// SettingFlag gives a command --setting, for FindSetting.
func SettingFlag(cmd *cobra.Command) *string {
	return cmd.Flags().String("setting", "", "the setting's key; needed only when the server has several")
}

// Revision holds the arguments that lead to a revision on a server.
type Revision struct {
	// Channel is any of the setting's channels: a revision can be read through each.
	Setting, Channel, Hash string
}

// FindRevision finds a setting as FindSetting does, and then the revision that a name stands for.
func FindRevision(ctx context.Context, server *Client, key, name string) (Revision, error) {
	setting, err := FindSetting(ctx, server, key)
	if err != nil {
		return Revision{}, err
	}
	return setting.Revision(ctx, name)
}

// Revision finds the revision that a name stands for.
func (s *Setting) Revision(ctx context.Context, name string) (Revision, error) {
	hash, err := s.HashOf(ctx, name)
	return Revision{s.Key, s.Channels[0].Channel, hash}, err
}
