package update

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"
)

// stallTimeout ends a download that has stopped, but never one that is merely slow.
const stallTimeout = 30 * time.Second

var errStalled = errors.New("the server has stopped sending")

// download returns the release's archive, once it has matched the signed checksum.
func (r release) download(ctx context.Context, progress func(percent int)) ([]byte, error) {
	archive, err := fetch(ctx, r.archive.URL, r.archive.Size, func(received int64) {
		progress(int(100 * received / r.archive.Size))
	})
	if err != nil {
		return nil, fmt.Errorf("the download failed: %w", err)
	}
	if sum := sha256.Sum256(archive); hex.EncodeToString(sum[:]) != r.sha256 {
		return nil, errors.New("the download does not match its signed checksum")
	}
	return archive, nil
}

func fetchSmall(ctx context.Context, url string) ([]byte, error) {
	return fetch(ctx, url, maxListing, func(int64) {})
}

func fetch(ctx context.Context, url string, limit int64, progress func(received int64)) ([]byte, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stall := time.AfterFunc(stallTimeout, func() { cancel(errStalled) })
	defer stall.Stop()

	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	request.Close = true // the next request may be a day away
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s answered %d %s", request.URL.Host, response.StatusCode, http.StatusText(response.StatusCode))
	}
	var body bytes.Buffer
	for int64(body.Len()) <= limit {
		_, err := io.CopyN(&body, response.Body, 16<<10)
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, err
		}
		stall.Reset(stallTimeout)
		progress(min(int64(body.Len()), limit))
		if err != nil && int64(body.Len()) <= limit {
			return body.Bytes(), nil
		}
	}
	return nil, fmt.Errorf("%s sent more than %d bytes", request.URL.Host, limit)
}
