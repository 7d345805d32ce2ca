package hours

import (
	"errors"
	"fmt"
	"slices"
)

// The limits on one value.
const (
	MaxBytes = 1024
	MaxRules = 64
)

// separator is what stands between a rule and the one before it.
type separator int

const (
	semicolon separator = iota
	comma
	missing
)

// Parse reads an opening_hours value. An error names the cause and quotes the rule.
func Parse(text string) (*Hours, error) {
	if len(text) > MaxBytes {
		return nil, fmt.Errorf("the value has %d bytes, and the limit is %d", len(text), MaxBytes)
	}
	p := &parser{text: text, tokens: scan(text)}
	var rules []rule
	for after := semicolon; p.peek(0).kind != end; {
		if len(rules) == MaxRules {
			return nil, fmt.Errorf("the value has more than %d rules", MaxRules)
		}
		r, err := p.parseRule()
		if err != nil {
			return nil, err
		}
		r.additional = after == comma
		if err := p.checkAgainst(rules, r, after); err != nil {
			return nil, err
		}
		rules = append(rules, r)
		if after, err = p.parseSeparator(); err != nil {
			return nil, err
		}
	}
	if len(rules) == 0 {
		return nil, errors.New("the value is empty; write days and times, as in Mo-Su 17:00-23:00")
	}
	return compile(rules), nil
}

func (p *parser) parseRule() (r rule, err error) {
	p.rule = p.at
	if r.selector, err = p.parseSelector(); err != nil {
		return r, err
	}
	if r.spans, err = p.parseSpans(); err != nil {
		return r, err
	}
	r.closes = p.accept("off", "closed")
	stated := r.closes || p.accept("open")
	switch {
	case p.peek(0).kind == comment && !stated:
		return r, p.fail("a comment without open or off before it leaves the hours unknown; write times and open, or off")
	case p.peek(0).kind == comment:
		p.next()
	}
	if len(r.spans) == 0 && !r.closes {
		if stated {
			return r, p.fail("open without times gives no hours; write them, as in 17:00-23:00, or 24/7")
		}
		return r, p.unexpected("a span of times such as 17:00-23:00")
	}
	return r, nil
}

func (p *parser) parseSeparator() (separator, error) {
	switch {
	case p.accept(";"):
		for p.accept(";") {
		}
		return semicolon, nil
	case p.accept(","):
		if p.accept(";") {
			return semicolon, nil
		}
		return comma, nil
	case p.accept("||"):
		// A last fallback with no times, such as || "by appointment", adds nothing that can be booked.
		p.rule = p.at
		p.accept("off", "closed")
		if p.peek(0).kind == comment {
			p.next()
		}
		if p.peek(0).kind != end {
			return 0, p.fail("a fallback rule (||) may only be a last comment; join rules with ; or ,")
		}
		return semicolon, nil
	case p.peek(0).kind == end || p.atWeekday():
		return missing, nil
	}
	return 0, p.unexpected("the ; that ends a rule")
}

// checkAgainst refuses a rule whose effect on the earlier ones is in doubt.
func (p *parser) checkAgainst(earlier []rule, r rule, after separator) error {
	closesPart := r.closes && len(r.spans) > 0
	if r.isEmpty() && len(earlier) > 0 && !closesPart && (after == semicolon || r.closes) {
		return p.fail("a rule without days would replace every rule before it; name its days, or join times with a comma")
	}
	for _, e := range earlier {
		// With no day in common, both separators mean the same.
		distinct := !e.needsDate() && !r.needsDate() && e.weekdays != 0 &&
			e.weekdays&r.weekdays == 0 && !e.holidays && !r.holidays
		if after == missing && !distinct {
			return p.fail("put ; before this rule to replace earlier hours, or a comma to add to them")
		}
		if closesPart && !e.closes && !distinct && slices.ContainsFunc(subtract(e.spans, r.spans), startsNextDay) {
			return p.fail("this break would reopen after midnight; give those hours to the next day")
		}
	}
	return nil
}

func startsNextDay(s Span) bool { return s.From >= dayMinutes }
