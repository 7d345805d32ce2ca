package hours

import (
	"slices"

	"github.com/maitred/maitred/internal/refusal/reason"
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

// Parse reads an opening_hours value. An error is a refusal, which names the cause and quotes the rule.
func Parse(text string) (*Hours, error) { return ParseField("hours", text) }

// ParseField is Parse for a request's field of another name.
func ParseField(field, text string) (*Hours, error) {
	if len(text) > MaxBytes {
		return nil, reason.HoursTooLong(field, len(text), MaxBytes)
	}
	p := &parser{field: field, text: text, tokens: scan(text)}
	var rules []rule
	for after := semicolon; p.peek(0).kind != end; {
		if len(rules) == MaxRules {
			return nil, reason.HoursTooManyRules(field, MaxRules)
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
		return nil, reason.HoursEmpty(field)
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
		return r, reason.HoursCommentAlone(p.field, p.ruleText())
	case p.peek(0).kind == comment:
		p.next()
	}
	if len(r.spans) == 0 && !r.closes {
		if stated {
			return r, reason.HoursOpenWithoutTimes(p.field, p.ruleText())
		}
		return r, p.unexpected("hours_span")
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
			return 0, reason.HoursFallback(p.field, p.ruleText())
		}
		return semicolon, nil
	case p.peek(0).kind == end || p.atWeekday():
		return missing, nil
	}
	return 0, p.unexpected("hours_separator")
}

// checkAgainst refuses a rule whose effect on the earlier ones is in doubt.
func (p *parser) checkAgainst(earlier []rule, r rule, after separator) error {
	closesPart := r.closes && len(r.spans) > 0
	if r.isEmpty() && len(earlier) > 0 && !closesPart && (after == semicolon || r.closes) {
		return reason.HoursRuleWithoutDays(p.field, p.ruleText())
	}
	for _, e := range earlier {
		// With no day in common, both separators mean the same.
		distinct := !e.needsDate() && !r.needsDate() && e.weekdays != 0 &&
			e.weekdays&r.weekdays == 0 && !e.holidays && !r.holidays
		if after == missing && !distinct {
			return reason.HoursNeedSeparator(p.field, p.ruleText())
		}
		if closesPart && !e.closes && !distinct && slices.ContainsFunc(subtract(e.spans, r.spans), startsNextDay) {
			return reason.HoursBreakPastMidnight(p.field, p.ruleText())
		}
	}
	return nil
}

func startsNextDay(s Span) bool { return s.From >= dayMinutes }
