"""iCalendar feeds: time off, public holidays and on-call rotas."""
