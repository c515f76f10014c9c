package profile

// ShownHeader is a header as people may see it.
type ShownHeader struct{ Name, Value string }

// ShownHeaders returns the headers of an attempt in their order, with mask in place of each signature.
func (p *Profile) ShownHeaders(m Message, mask string) []ShownHeader {
	shown := make([]ShownHeader, len(p.sentHeaders))
	for i, h := range p.sentHeaders {
		shown[i] = ShownHeader{h.name, h.render(m, p.signature.prefix+mask)}
	}
	return shown
}
