package outbound

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"strings"

	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/sasl/plain"
	"github.com/twmb/franz-go/pkg/sasl/scram"

	"github.com/maitred/maitred/internal/feed"
)

// kafkaTopic is how to reach the one topic.
type kafkaTopic struct{ options []kgo.Opt }

// newKafkaTopic leaves the library's defaults of an idempotent producer, acks from
// all replicas, and Java's hash of the key. Flushing by hand puts a whole batch in
// line before any of it can fail, and a failure takes all that follows it in its partition.
func newKafkaTopic(s *settings) *kafkaTopic {
	brokers := strings.Fields(strings.ReplaceAll(s.getenv("MAITRED_KAFKA_BROKERS"), ",", " "))
	for _, broker := range brokers {
		if host, port, err := net.SplitHostPort(broker); err != nil || host == "" || port == "" || strings.Contains(broker, "/") {
			s.fail("set MAITRED_KAFKA_BROKERS to addresses such as k1.example.com:9093,k2.example.com:9093")
			break
		}
	}
	options := []kgo.Opt{kgo.SeedBrokers(brokers...), kgo.ClientID("maitred"), kgo.DefaultProduceTopic(s.getenv("MAITRED_KAFKA_TOPIC")), kgo.ManualFlushing()}
	switch s.getenv("MAITRED_KAFKA_TLS") {
	case "", "on":
		options = append(options, kgo.DialTLSConfig(new(tls.Config)))
	case "off":
	default:
		s.fail("set MAITRED_KAFKA_TLS to on or off")
	}
	if s.group("MAITRED_KAFKA_SASL", "MAITRED_KAFKA_USER", "MAITRED_KAFKA_PASSWORD") {
		options = append(options, kafkaSASL(s))
	}
	return &kafkaTopic{options}
}

func kafkaSASL(s *settings) kgo.Opt {
	user, password := s.getenv("MAITRED_KAFKA_USER"), s.getenv("MAITRED_KAFKA_PASSWORD")
	switch strings.ToLower(s.getenv("MAITRED_KAFKA_SASL")) {
	case "plain":
		return kgo.SASL(plain.Auth{User: user, Pass: password}.AsMechanism())
	case "scram-sha-256":
		return kgo.SASL(scram.Auth{User: user, Pass: password}.AsSha256Mechanism())
	case "scram-sha-512":
		return kgo.SASL(scram.Auth{User: user, Pass: password}.AsSha512Mechanism())
	}
	s.fail("set MAITRED_KAFKA_SASL to plain, scram-sha-256 or scram-sha-512")
	return kgo.SASL()
}

// producer starts afresh after each failure, so that nothing of a failed batch stays in line.
type producer struct {
	topic  *kafkaTopic
	client *kgo.Client
}

func (p *producer) send(ctx context.Context, items []*feed.Item) (err error) {
	if p.topic == nil {
		return errors.New("the leader has no Kafka settings; give them to every node, or remove this sink")
	}
	defer func() {
		if err != nil {
			p.close()
		}
	}()
	if p.client == nil {
		if p.client, err = kgo.NewClient(p.topic.options...); err != nil {
			return err
		}
		// Producing would hide a wrong address or password behind retries.
		if err := p.client.Ping(ctx); err != nil {
			return fmt.Errorf("could not connect and sign in; check the brokers, TLS and SASL: %w", err)
		}
	}
	outcomes := make(chan error, len(items))
	for _, item := range items {
		record := &kgo.Record{Key: []byte(item.VenueID), Value: item.JSON(), Headers: []kgo.RecordHeader{{Key: "type", Value: []byte(item.Type)}}}
		p.client.Produce(ctx, record, func(_ *kgo.Record, err error) { outcomes <- err })
	}
	if p.client.Flush(ctx) != nil {
		return errors.New("no answer in time; check that the topic exists, and that its brokers are up")
	}
	for i := 0; i < len(items) && err == nil; i++ {
		err = <-outcomes
	}
	return err
}

func (p *producer) close() {
	if p.client != nil {
		p.client.Close()
		p.client = nil
	}
}
