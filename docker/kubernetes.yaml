# One Skep server with its catalog on a volume. docs/install.md tells how to make its two Secrets.
apiVersion: v1
kind: Service
metadata:
  name: skep
spec:
  selector:
    app.kubernetes.io/name: skep
  ports:
    - {name: https, port: 8765, targetPort: https}
    - {name: hive2, port: 10000, targetPort: hive2}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: skep
spec:
  serviceName: skep
  # More servers would each have a catalog of their own.
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: skep
  template:
    metadata:
      labels:
        app.kubernetes.io/name: skep
    spec:
      # User code could read the token.
      automountServiceAccountToken: false
      # Longer than shutdown.drain-timeout.
      terminationGracePeriodSeconds: 45
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: skep
          # Replace this with the name under which you pushed the image.
          image: skep:0.1.0
          env:
            # Below the volume's root, which Kubernetes opens to the group.
            - {name: SKEP_HOME, value: /var/lib/skep/home}
            - {name: SKEP_AUTH_FIRST_PASSWORD_FILE, value: /run/secrets/admin/password}
            - {name: SKEP_TLS_CERTIFICATE, value: /run/secrets/tls/tls.crt}
            - {name: SKEP_TLS_KEY, value: /run/secrets/tls/tls.key}
            # A renewed Secret's files appear under new names in its folder.
            - {name: SKEP_WORKER_HIDDEN_PATHS, value: /run/secrets}
            - {name: SKEP_WORKER_MAX, value: "4"}
            - {name: SKEP_LOG_STDERR, value: "true"}
          ports:
            - {name: https, containerPort: 8765}
            - {name: hive2, containerPort: 10000}
          resources:
            requests: {cpu: "2", memory: 6Gi}
            limits: {memory: 6Gi}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
          startupProbe:
            httpGet: {path: /health/live, port: https, scheme: HTTPS}
            periodSeconds: 2
            failureThreshold: 150
          livenessProbe:
            httpGet: {path: /health/live, port: https, scheme: HTTPS}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /health/ready, port: https, scheme: HTTPS}
            timeoutSeconds: 5
          volumeMounts:
            - {name: data, mountPath: /var/lib/skep}
            - {name: admin, mountPath: /run/secrets/admin, readOnly: true}
            - {name: tls, mountPath: /run/secrets/tls, readOnly: true}
      volumes:
        - name: admin
          secret: {secretName: skep-admin}
        - name: tls
          secret: {secretName: skep-tls}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 50Gi}
