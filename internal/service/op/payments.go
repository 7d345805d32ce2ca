package op

import (
	"github.com/maitred/maitred/internal/service"
	"github.com/maitred/maitred/internal/service/payments"
	"github.com/maitred/maitred/internal/service/reservations"
)

var (
	NotePayment = declare("POST /v1/reservations/{id}/payment", Write, (service.Payments | service.Staff).OnReservation(),
		actionWith(payments.Pay))
	AdjustBill = declare("POST /v1/reservations/{id}/lines", Write, service.Managers.OnReservation(),
		actionWith(payments.Adjust))
	WaiveDeposit = declare("POST /v1/reservations/{id}/waive-deposit", Write, reservationStaff,
		action(reservations.WaiveDeposit))
	WaiveFee = declare("POST /v1/reservations/{id}/waive-fee", Write, reservationStaff, action(payments.WaiveFee))
)
