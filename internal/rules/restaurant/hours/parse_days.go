package hours

import (
	"slices"
	"strings"
	"time"

	"github.com/maitred/maitred/internal/refusal/reason"
)

const (
	everyWeekday        = 1<<7 - 1
	firstYear, lastYear = 1900, 9999
	leapYear            = 2000
)

// parseSelector reads dates, weeks and weekdays, in that order. Each is optional.
func (p *parser) parseSelector() (s selector, err error) {
	if s.dates, err = p.parseDates(); err != nil {
		return s, err
	}
	if p.accept("week") {
		if s.weeks, err = p.parseWeeks(); err != nil {
			return s, err
		}
	}
	if !s.isEmpty() {
		p.accept(":")
	}
	if p.peek(0).text == "ph" && weekdayNamed(p.peek(1).text) >= 0 {
		p.next()
		s.onlyHolidays = true
	}
	for more := p.atWeekday(); more; more = p.acceptBefore(",", p.atWeekday) {
		if err := p.parseWeekdays(&s); err != nil {
			return s, err
		}
	}
	if s.namesDays() {
		p.accept(":")
	}
	return s, nil
}

// weekdayNamed takes an English name, or two letters or more of it. Other
// languages' short names clash: So is Sunday in German and Saturday in Czech.
func weekdayNamed(text string) int {
	for day := range 7 {
		name := strings.ToLower(time.Weekday((day + 1) % 7).String())
		if len(text) >= 2 && strings.HasPrefix(name+"s", text) {
			return day
		}
	}
	return -1
}

// monthNamed takes an English name, or three letters or more of it. It returns 0 for any other text.
func monthNamed(text string) int {
	for month := time.January; month <= time.December; month++ {
		if len(text) >= 3 && strings.HasPrefix(strings.ToLower(month.String()), text) {
			return int(month)
		}
	}
	return 0
}

func (p *parser) atWeekday() bool {
	text := p.peek(0).text
	return weekdayNamed(text) >= 0 || slices.Contains([]string{"ph", "daily", "everyday"}, text)
}

// parseWeekdays reads one item of a list: PH, Mo, Fr-Mo or Su[1,-1].
func (p *parser) parseWeekdays(s *selector) error {
	if p.accept("daily", "everyday") {
		s.weekdays = everyWeekday
		return nil
	}
	if p.accept("ph") {
		if p.peek(2).text == "day" || p.peek(2).text == "days" {
			return reason.HoursAroundHoliday(p.field, p.ruleText())
		}
		s.holidays = true
		return nil
	}
	first := weekdayNamed(p.next().text)
	if p.accept("[") {
		return p.parseNth(s, first)
	}
	last := first
	if p.accept("-") {
		last = weekdayNamed(p.peek(0).text)
		if last < 0 {
			return p.unexpected("hours_weekday")
		}
		p.next()
	}
	for ; first != last; first = (first + 1) % 7 {
		s.weekdays |= 1 << first
	}
	s.weekdays |= 1 << last
	return nil
}

func (p *parser) parseNth(s *selector, weekday int) error {
	for more := true; more; more = p.accept(",") {
		sign := 1
		if p.accept("-") {
			sign = -1
		}
		first, last, err := p.parseNumbers("hours_weekday_place_month", 5)
		if err != nil {
			return err
		}
		if first > last || sign < 0 && first != last {
			return reason.HoursWeeksBackward(p.field, p.ruleText())
		}
		for n := first; n <= last; n++ {
			s.nth = append(s.nth, nthWeekday{weekday, sign * n})
		}
	}
	if !p.accept("]") {
		return p.unexpected("hours_bracket")
	}
	return nil
}

func (p *parser) parseWeeks() (weeks uint64, err error) {
	const lastWeek = 53
	for more := true; more; more = p.accept(",") {
		first, last, err := p.parseNumbers("hours_week", lastWeek)
		if err != nil {
			return 0, err
		}
		step := 1
		if first < last && p.accept("/") {
			if step, err = p.parseNumber("hours_step", lastWeek); err != nil {
				return 0, err
			}
		}
		for i := 0; i <= (last-first+lastWeek)%lastWeek; i += step {
			weeks |= 1 << ((first-1+i)%lastWeek + 1)
		}
	}
	return weeks, nil
}

// parseNumbers reads N or N-M.
func (p *parser) parseNumbers(what string, most int) (first, last int, err error) {
	if first, err = p.parseNumber(what, most); err != nil || !p.accept("-") {
		return first, first, err
	}
	last, err = p.parseNumber(what, most)
	return first, last, err
}

func (p *parser) parseNumber(what string, most int) (int, error) {
	if p.peek(0).kind != number {
		return 0, p.unexpected(what)
	}
	n := p.next().value()
	if n < 1 || n > most {
		return 0, reason.HoursOutOfRange(p.field, p.ruleText(), what, most)
	}
	return n, nil
}
