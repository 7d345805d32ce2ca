package op

import (
	"github.com/maitred/maitred/internal/service"
	"github.com/maitred/maitred/internal/service/payments"
)

var (
	NotePayment = declare("POST /v1/reservations/{id}/payment", Write, service.Payments.OnReservation(),
		actionWith(payments.Pay))
	WaiveFee = declare("POST /v1/reservations/{id}/waive-fee", Write, reservationStaff, action(payments.WaiveFee))
)
