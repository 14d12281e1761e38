package coverage

import "github.com/lorekeep/lorekeep/internal/rules/language/translation"

// Loss is a text that readers had translated, and now see in the source language.
type Loss struct {
	Address translation.Address
	// EarlierSource differs from Source if the text was edited, and its translation was not moved.
	Source, EarlierSource string
}

// LostSince lists the missing texts that an earlier report of the same language had translated. A new text is no loss.
func (r *Report) LostSince(earlier *Report) (losses []Loss) {
	// An address also changes its text when an array's items move, so only the texts that are gone count as edited.
	gone := map[translation.Address]string{}
	for _, text := range earlier.Translated {
		if r.bySource[text.Source] == nil {
			for _, address := range text.Addresses {
				gone[address] = text.Source
			}
		}
	}
	for _, text := range r.Missing {
		if same := earlier.bySource[text.Source]; same != nil && !same.missing {
			losses = append(losses, Loss{text.Addresses[0], text.Source, text.Source})
			continue
		}
		for _, address := range text.Addresses {
			if source, edited := gone[address]; edited && earlier.bySource[text.Source] == nil {
				losses = append(losses, Loss{address, text.Source, source})
				break
			}
		}
	}
	return losses
}
