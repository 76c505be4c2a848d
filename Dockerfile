FROM node:22-slim AS page
WORKDIR /src/frontend
COPY frontend/package.json frontend/package-lock.json ./
RUN npm ci
COPY frontend/ ./
RUN npm run build

FROM python:3.12-slim AS build
# "[voice]" lets the server transcribe speech, itself or through OpenAI.
ARG EXTRAS="[voice]"
WORKDIR /src
COPY pyproject.toml requirements.txt README.md LICENSE ./
COPY scripts/build_hook.py scripts/
COPY backend/ backend/
COPY --from=page /src/backend/chartspeak/web/page/ backend/chartspeak/web/page/
RUN python -m venv /opt/chartspeak \
 && /opt/chartspeak/bin/pip install --no-cache-dir --constraint requirements.txt ".${EXTRAS}"

FROM python:3.12-slim
RUN useradd --create-home --uid 10001 chartspeak && install -d -o chartspeak /data
COPY --from=build /opt/chartspeak /opt/chartspeak
ENV PATH=/opt/chartspeak/bin:$PATH \
    CHARTSPEAK_HOST=0.0.0.0 \
    CHARTSPEAK_HOME=/data \
    CHARTSPEAK_DATA=live
USER chartspeak
WORKDIR /data
EXPOSE 8000
CMD ["chartspeak", "serve"]
