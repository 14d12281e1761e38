package shop

import (
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
)

const maxVolumeOrPitch = 1000

// Sound is a cue for the game to play.
type Sound struct {
	// Key names a sound of the game, or one of the author's entries if IsEntry.
	Key     string
	IsEntry bool
	// Source is "self", "emitter" (at EmitterKey) or "location" (at Location).
	Source        string
	EmitterKey    string
	Location      *jsondoc.Value
	Track         string
	Volume, Pitch float64
}

// readSound reads a sound object, or just a sound's name. It returns nil for silence.
func readSound(n shape.Node) *Sound {
	sound := &Sound{Source: "self", Track: "MASTER", Volume: 1, Pitch: 1}
	n = Constant(n)
	if n.Value.Is(jsondoc.String) {
		sound.Key = n.Value.Text
	} else {
		id, source := Constant(n.Key("soundId")), Constant(n.Key("soundSource"))
		sound.Key = readString(id.Key("value"))
		sound.IsEntry = shape.Word(id.Key("type"), "default", "default", "entry") == "entry"
		sound.Source = shape.Word(source.Key("type"), sound.Source, "self", "emitter", "location")
		sound.EmitterKey = readString(source.Key("entryId"))
		sound.Location = Constant(source.Key("location")).Value
		sound.Track = Constant(n.Key("track")).TextOr(sound.Track)
		sound.Volume = Constant(n.Key("volume")).FloatOr(1, 0, maxVolumeOrPitch)
		sound.Pitch = Constant(n.Key("pitch")).FloatOr(1, 0, maxVolumeOrPitch)
	}
	if sound.Key == "" {
		return nil
	}
	return sound
}
