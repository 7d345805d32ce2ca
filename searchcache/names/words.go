package names

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// maxWordLetters keeps a word's positions within the bits of a uint32. A longer word is cut.
const maxWordLetters = 30

// Fold removes case and accents, so that Łódź and LODZ are equal. It keeps the
// marks that are part of a letter, such as the vowels of Thai and Devanagari.
func Fold(s string) string {
	if !strings.ContainsFunc(s, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return strings.ToLower(s)
	}
	var folded strings.Builder
	folded.Grow(len(s))
	for _, r := range norm.NFKD.String(s) {
		r = unicode.ToLower(unicode.ToUpper(r)) // By way of the capital, ς is σ and ı is i.
		switch plain := plainSpelling(r); {
		case plain != "":
			folded.WriteString(plain)
		case 'ァ' <= r && r <= 'ヶ':
			folded.WriteRune(r - 'ァ' + 'ぁ')
		case !isAccent(r):
			folded.WriteRune(r)
		}
	}
	return norm.NFC.String(folded.String())
}

// plainSpelling covers the letters that Unicode does not take apart.
func plainSpelling(r rune) string {
	switch r {
	case 'ß':
		return "ss"
	case 'æ':
		return "ae"
	case 'œ':
		return "oe"
	case 'þ':
		return "th"
	case 'ø':
		return "o"
	case 'ł':
		return "l"
	case 'đ', 'ð':
		return "d"
	case 'ħ':
		return "h"
	case 'ə':
		return "e"
	case '’', '‘', 'ʼ', 'ʻ', '`':
		return "'"
	}
	return ""
}

// isAccent covers the marks of Latin, Greek, Cyrillic, Hebrew and Arabic, and invisible characters.
func isAccent(r rune) bool {
	return r >= utf8.RuneSelf && (r < 0x700 && unicode.Is(unicode.Mn, r) || r == 'ـ' ||
		unicode.In(r, unicode.Cf, unicode.Variation_Selector))
}

// isUnspaced reports a letter of a script that does not put spaces between all its words.
func isUnspaced(r rune) bool {
	return r >= 0xe00 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Hangul,
		unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}

func isWordLetter(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) }

// split folds text and cuts it into at most limit words. Unspaced text gives
// every pair of neighbouring letters. With tails it also gives its last letter
// alone, so that each of its letters begins some word.
func split(text string, limit int, tails bool) [][]rune {
	var words [][]rune
	letters := []rune(strings.ReplaceAll(Fold(text)+" ", "'s ", "s "))
	for len(letters) > 0 && len(words) < limit {
		if !isWordLetter(letters[0]) {
			letters = letters[1:]
			continue
		}
		unspaced, n := isUnspaced(letters[0]), 1
		for isWordLetter(letters[n]) && isUnspaced(letters[n]) == unspaced { // The added space ends this.
			n++
		}
		if unspaced {
			for i := range n - 1 {
				words = append(words, letters[i:i+2])
			}
			if tails || n == 1 {
				words = append(words, letters[n-1:n])
			}
		} else {
			words = append(words, letters[:min(n, maxWordLetters)])
		}
		letters = letters[n:]
	}
	return words[:min(len(words), limit)]
}

// sound reduces an English word to its consonants as they are spoken, so that
// "booteek" matches "boutique". It returns nil for a word that is too short, or has letters outside a to z.
func sound(word []rune) []rune {
	if len(word) < 5 {
		return nil
	}
	key := make([]rune, 0, len(word))
	for i, r := range word {
		var next rune
		if i+1 < len(word) {
			next = word[i+1]
		}
		switch {
		case r < 'a' || r > 'z':
			return nil
		case i > 0 && strings.ContainsRune("aeiouyhw", r):
			continue
		case strings.ContainsRune("aeiou", r):
			r = 'a'
		case r == 'z', r == 'c' && strings.ContainsRune("eiyh", next):
			r = 's'
		case r == 'c', r == 'q', r == 'x':
			r = 'k'
		case r == 'j':
			r = 'g'
		case r == 'p' && next == 'h':
			r = 'f'
		}
		if len(key) == 0 || key[len(key)-1] != r {
			key = append(key, r)
		}
	}
	return key
}
