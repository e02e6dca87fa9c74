# An Agones Fleet of Swoop servers. It needs a Secret named `swoop`; see docs/server.md.
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: swoop
spec:
  replicas: 2
  template:
    spec:
      ports:
        # Joining is over TCP and play is over UDP, and a client uses one port number for both.
        - name: game
          portPolicy: Dynamic
          containerPort: 5888
          protocol: TCPUDP
      health:
        initialDelaySeconds: 15
        periodSeconds: 5
        failureThreshold: 3
      template:
        spec:
          containers:
            - name: swoop-server
              # Replace this with the name that you pushed the image under.
              image: swoop-server:0.1.0
              env:
                - name: SWOOP_BIND
                  value: "0.0.0.0:5888"
                # The seconds that a server lives on after its last player has left.
                - name: SWOOP_AGONES
                  value: "30"
                # It has no host port, so only the cluster reaches it.
                - name: SWOOP_METRICS
                  value: "0.0.0.0:9090"
                - name: SWOOP_PASSWORD
                  valueFrom:
                    secretKeyRef:
                      name: swoop
                      key: password
                - name: SWOOP_ADMIN_SECRET
                  valueFrom:
                    secretKeyRef:
                      name: swoop
                      key: admin-secret
                      optional: true
              securityContext:
                runAsNonRoot: true
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities:
                  drop: [ALL]
