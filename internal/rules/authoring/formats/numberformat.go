package formats

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// numberFormat is what a workbook shows a number as. A date is stored as a count of days.
type numberFormat uint8

const (
	asNumber numberFormat = iota
	asDate
	asTime
	asDuration
)

// builtInFormat returns the kind of one of the formats that ECMA-376 numbers.
func builtInFormat(id int) numberFormat {
	switch {
	case id == 46:
		return asDuration
	case 18 <= id && id <= 21, id == 32, id == 33, id == 45, id == 47:
		return asTime
	case 14 <= id && id <= 22, 27 <= id && id <= 36, 50 <= id && id <= 58:
		return asDate
	}
	return asNumber
}

var (
	elapsedTime = regexp.MustCompile(`\[(h+|m+|s+)\]`)
	// formatLiteral matches the parts of a format that are not placeholders: texts, escapes, padding, colours and conditions.
	formatLiteral = regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^\]]*\]|general`)
)

func customFormat(format string) numberFormat {
	format = strings.ToLower(format)
	placeholders := formatLiteral.ReplaceAllString(format, "")
	switch {
	case elapsedTime.MatchString(format):
		return asDuration
	case strings.ContainsAny(placeholders, "#?") || strings.HasPrefix(placeholders, "0"):
		return asNumber
	case strings.ContainsAny(placeholders, "yd"):
		return asDate
	case strings.ContainsAny(placeholders, "hs"):
		return asTime
	case strings.Contains(placeholders, "m"):
		return asDate
	}
	return asNumber
}

func (w *workbook) readFormats() error {
	if w.stylesPart == "" {
		return nil
	}
	type format struct {
		ID   int    `xml:"numFmtId,attr"`
		Code string `xml:"formatCode,attr"`
	}
	var styles struct {
		Custom []format `xml:"numFmts>numFmt"`
		Cells  []format `xml:"cellXfs>xf"`
	}
	err := w.decodePart(w.stylesPart, &styles)
	custom := map[int]numberFormat{}
	for _, f := range styles.Custom {
		custom[f.ID] = customFormat(f.Code)
	}
	for _, style := range styles.Cells {
		kind, isCustom := custom[style.ID]
		if !isCustom {
			kind = builtInFormat(style.ID)
		}
		w.formats = append(w.formats, kind)
	}
	return err
}

// numberText returns a stored number to 15 digits, as a spreadsheet shows it, or as ISO 8601 if its style makes it a date.
func (w *workbook) numberText(stored, style string) string {
	const daysToYear10000 = 2_958_466
	format := asNumber
	if i, _ := strconv.Atoi("0" + style); i < len(w.formats) {
		format = w.formats[i]
	}
	if format == asNumber && skipDigits(stored) == "" {
		return stored
	}
	value, err := strconv.ParseFloat(stored, 64)
	switch {
	case err != nil:
		return stored
	case format != asNumber && value >= 0 && value < daysToYear10000:
		return w.dateText(value, format)
	}
	value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'g', 15, 64), 64)
	if size := math.Abs(value); size >= 1e21 || size != 0 && size < 1e-9 {
		return strconv.FormatFloat(value, 'g', -1, 64)
	}
	return strconv.FormatFloat(value, 'f', -1, 64)
}

func (w *workbook) dateText(days float64, format numberFormat) string {
	const millisecondsPerDay = 24 * 60 * 60 * 1000
	elapsed := int64(math.Round(days * millisecondsPerDay))
	start := time.Date(1899, time.December, 30, 0, 0, 0, 0, time.UTC)
	if w.uses1904 {
		start = time.Date(1904, time.January, 1, 0, 0, 0, 0, time.UTC)
	} else if days < 60 {
		// The count includes 29 February 1900, which never was.
		start = start.AddDate(0, 0, 1)
	}
	at := time.UnixMilli(start.UnixMilli() + elapsed).UTC()
	switch {
	case format == asDuration:
		return fmt.Sprintf("PT%dH%dM%gS", elapsed/3_600_000, at.Minute(), float64(elapsed%60_000)/1000)
	case format == asTime && days < 1:
		return at.Format("15:04:05.999")
	case elapsed%millisecondsPerDay == 0:
		return at.Format(time.DateOnly)
	}
	return at.Format("2006-01-02T15:04:05.999")
}
