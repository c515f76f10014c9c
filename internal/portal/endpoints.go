package portal

import "github.com/ulak-webhooks/ulak/internal/service"

func (s *server) addEndpointPages() {
	s.page("", listEndpoints)
}

func listEndpoints(v *visit) error {
	page, err := v.reader.Endpoints(v.ctx, "", service.PageRequest{Cursor: v.query.Get("cursor")})
	if err != nil {
		return err
	}
	return render(v.exchange, "endpoints", "endpoints", page)
}
