package models

import (
	"os"
	"testing"

	"example.com/wgslbench/headless/internal/clitest"
)

func TestMain(m *testing.M) { os.Exit(clitest.InBrowsers(m)) }
