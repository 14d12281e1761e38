package model

// SettingChange is a field of a setting, outside its revision, that differs between two releases.
type SettingChange struct {
	// Field is its name in the setting's file, such as "displayName" or "launch.modeId".
	Field string `json:"field"`
	// Before and After are nil where the setting has no such value.
	Before *string `json:"before"`
	After  *string `json:"after"`
}

// SettingChanges lists how a presentation differs from that of a release. A channel's first release, after nil, changes nothing.
func SettingChanges(previous *Release, next Presentation) (changes []SettingChange) {
	if previous == nil {
		return nil
	}
	compare := func(field, before, after string) {
		if before != after {
			changes = append(changes, SettingChange{field, nilIfEmpty(before), nilIfEmpty(after)})
		}
	}
	compare("displayName", previous.DisplayName, next.DisplayName)
	compare("description", previous.Description, next.Description)
	compare("sourceLocale", string(previous.SourceLocale), string(next.SourceLocale))
	before, after := previous.launchOrZero(), next.launchOrZero()
	compare("launch.runDefinitionId", before.RunDefinitionID, after.RunDefinitionID)
	compare("launch.playerEntityId", before.PlayerEntityID, after.PlayerEntityID)
	compare("launch.modeId", before.ModeID, after.ModeID)
	return changes
}

func (p Presentation) launchOrZero() Launch {
	if p.Launch == nil {
		return Launch{}
	}
	return *p.Launch
}

func nilIfEmpty(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}
