package loadtest

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"maps"
	"slices"
	"time"

	"github.com/go-analyze/charts"
)

//go:embed report.html
var reportPage string

type chart struct {
	Title string
	SVG   template.HTML
}

// curve is a line of a chart: one statistic of one metric.
type curve struct{ label, metric, statistic string }

// WriteReport writes a page that needs no other file, and no script.
func (s *Summary) WriteReport(w io.Writer) error {
	page, err := template.New("").Funcs(template.FuncMap{"mark": mark, "figure": figure}).Parse(reportPage)
	if err != nil {
		return err
	}
	drawn, err := s.charts()
	if err != nil {
		return err
	}
	durations, counters := map[string]map[string]float64{}, map[string]map[string]float64{}
	for name, m := range s.Metrics {
		if _, counts := m["rate"]; counts {
			counters[name] = m
		} else if m["count"] > 0 {
			durations[name] = m
		}
	}
	return page.Execute(w, map[string]any{
		"Run": s, "Charts": drawn, "Durations": durations, "Counters": counters,
		"Statistics": []string{"avg", "min", "med", "p(90)", "p(99)", "p(99.9)", "max"},
	})
}

// charts draws the run's figures over time. It returns none for a run that is too short to plot.
func (s *Summary) charts() (drawn []chart, err error) {
	if len(s.Timeline) < 2 {
		return nil, nil
	}
	add := func(title string, curves ...curve) {
		if err == nil {
			var svg []byte
			svg, err = s.draw(curves)
			drawn = append(drawn, chart{title, template.HTML(svg)}) // It holds no text of a user's.
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.Load)) {
		took := name + suffixDuration
		add(name+": a second", curve{"granted", name + suffixSuccesses, "rate"}, curve{"refused", name + suffixRefusals, "rate"})
		add(name+": milliseconds from when it was due",
			curve{"median", took, "med"}, curve{"p(90)", took, "p(90)"}, curve{"p(99)", took, "p(99)"})
	}
	add("Trouble: a second", curve{"retried", metricRetried, "rate"}, curve{"dropped", metricDropped, "rate"},
		curve{"errors", metricErrors, "rate"})
	if s.Metrics[metricStartDelay] != nil {
		add("Waiting in the generator: milliseconds", curve{"median", metricStartDelay, "med"},
			curve{"p(99)", metricStartDelay, "p(99)"})
	}
	return drawn, err
}

func (s *Summary) draw(curves []curve) ([]byte, error) {
	var names, times []string
	values, highest := make([][]float64, len(curves)), 0.0
	for i, c := range curves {
		names = append(names, c.label)
		for _, moment := range s.Timeline {
			value, known := moment.Metrics[c.metric][c.statistic]
			highest = max(highest, value)
			if !known {
				value = charts.GetNullValue()
			}
			values[i] = append(values[i], value)
		}
	}
	for _, moment := range s.Timeline {
		times = append(times, time.Duration(moment.Seconds*float64(time.Second)).Round(time.Second).String())
	}
	options := charts.NewLineChartOptionWithData(values)
	options.Legend.SeriesNames, options.XAxis.Labels, options.XAxis.LabelCount = names, times, min(len(times), 8)
	options.YAxis[0].Min, options.LineStrokeWidth = new(0.0), 1.5
	if highest == 0 {
		options.YAxis[0].Max = new(1.0)
	}
	painter := charts.NewPainter(charts.PainterOptions{OutputFormat: charts.ChartOutputSVG, Width: 560, Height: 260})
	if err := painter.LineChart(options); err != nil {
		return nil, fmt.Errorf("drawing %s: %w", curves[0].metric, err)
	}
	return painter.Bytes()
}
