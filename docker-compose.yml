services:
  app:
    build: .
    env_file:
      - path: .env
        required: false
    environment:
      REDIS_URL: redis://redis:6379
      CHARTSPEAK_DATA: live
      CHARTSPEAK_HOST: 0.0.0.0
      CHARTSPEAK_PORT: "8000"
      CHARTSPEAK_HOME: /data
      # It listens on all of the container's addresses, but the port is published on loopback alone.
      CHARTSPEAK_ALLOW_REMOTE: "true"
    ports:
      - 127.0.0.1:8000:8000
    volumes:
      - app:/data
    depends_on:
      redis:
        condition: service_healthy
    healthcheck:
      test: ["CMD", "python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz', timeout=4)"]
      interval: 15s
      timeout: 5s
      start_period: 30s
    stop_grace_period: 30s
    restart: unless-stopped

  redis:
    image: redis:7-alpine
    # Every write is on disk before it is acknowledged.
    command: ["redis-server", "--appendonly", "yes", "--appendfsync", "always"]
    volumes:
      - redis:/data
    healthcheck:
      test: ["CMD-SHELL", "redis-cli ping | grep PONG"]
      interval: 5s
      timeout: 3s
    restart: unless-stopped

volumes:
  app:
  redis:
