package page

import (
	"os"
	"testing"

	"example.com/wgslbench/headless/internal/clitest"
)

func TestMain(m *testing.M) {
	status := clitest.InBrowsers(m)
	endSharedBrowser()
	os.Exit(status)
}
