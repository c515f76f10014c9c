package portal_test

import (
	"net/http"
	"path"
	"testing"

	"github.com/ulak-webhooks/ulak"
	"github.com/ulak-webhooks/ulak/internal/apitest"
)

func TestThePagesSayThatAnEventWasErased(t *testing.T) {
	t.Parallel()
	c, v := apitest.Serve(t, ulak.Config{}).Client(t), newVisitor(t)
	c.Endpoint(apitest.NewReceiver(t).URL)
	delivery := c.Delivery(c.Publish("a", `"id":"e"`))
	c.Delete("T/events/e").Want(http.StatusNoContent, "")
	link := newLink(c, "")
	v.get(link+"/events").want(http.StatusOK, "Erased")
	v.get(link+"/events/e").want(http.StatusOK, "This event was erased")
	v.get(link+"/deliveries/"+path.Base(delivery)).want(http.StatusOK, "This event was erased", "so this delivery was canceled").
		wantNot("/retry")
}
