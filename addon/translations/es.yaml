configuration:
  log:
    name: Nivel de registro
    description: Cuánto detalle escribe Steward en su registro.
  history_days:
    name: Días de historial
    description: Cuánto tiempo se guardan las frases, las órdenes y los eventos. Con 0 no se guarda nada.
  sensors:
    name: Precios y previsión solar
    description: Opcional. Lo que dejes en blanco se toma del panel de Steward o, en su defecto, del panel de energía.
    fields:
      price: {name: Precio de compra, description: "Un ID de entidad, o varios separados por comas."}
      export_price: {name: Precio de los excedentes, description: "Uno o varios ID de entidad, o un precio fijo por kWh, como 0.08."}
      solar_forecast: {name: Previsión solar, description: "Los ID de entidad de cada día y cada tejado, separados por comas."}
  battery:
    name: Batería doméstica
    description: Opcional. Sin sus tres modos, el plan del día la tiene en cuenta, pero nunca la controla.
    fields:
      level: {name: Nivel de carga, description: "El sensor que da su porcentaje. Por defecto, el del panel de energía."}
      kwh: {name: Capacidad, description: "En kWh. Por defecto, la del panel de energía."}
      watts: {name: Potencia, description: "Su potencia máxima de carga o descarga, en vatios."}
      reserve: {name: Reserva, description: "El plan nunca baja de este porcentaje. Por defecto, 10."}
      efficiency: {name: Rendimiento, description: "En porcentaje, contando carga y descarga. Por defecto, 90."}
      mode: {name: Entidad de modo, description: El selector que fija su modo. Déjalo en blanco para usar scripts.}
      modes:
        name: Modos
        description: Para cada uno, la opción del selector o el ID de entidad de un script.
        fields:
          normal: {name: Normal, description: Cubre el consumo de la casa y almacena el excedente.}
          hold: {name: En espera, description: No se descarga.}
          charge: {name: Carga, description: Se carga desde la red.}
  comfort:
    name: Confort
    description: Temperaturas, en °C, que ninguna habitación rebasará por ahorrar energía.
    fields:
      frost: {name: Límite de frío, description: La calefacción vuelve antes de que una habitación baje a esta temperatura.}
      heat: {name: Límite de calor, description: La refrigeración vuelve antes de que una habitación suba a esta temperatura.}
      lowest_setpoint: {name: Consigna mínima, description: Ningún termostato se ajusta por debajo de este valor.}
      highest_setpoint: {name: Consigna máxima, description: Ningún termostato se ajusta por encima de este valor.}
  events:
    name: Eventos
    description: Cómo se mantienen las reducciones y los aumentos de consumo.
    fields:
      safety_net: {name: Red de seguridad, description: Dejar una automatización que restablezca la calefacción si Steward no puede.}
  model:
    name: Modelo de lenguaje
    description: Opcional. Solo se le consultan los deseos que Steward no entiende, y se limita a proponer.
    fields:
      url: {name: Dirección, description: "La de un servidor compatible con OpenAI, terminada en /v1."}
      name: {name: Modelo, description: El nombre del modelo en ese servidor.}
      token: {name: Clave, description: Si el servidor la pide.}
  communities:
    name: Comunidades
    description: Opcional. Las habitaciones y las casas que comparten un bróker MQTT aprenden planes unas de otras.
    fields:
      join: {name: Unirse, description: "Los nombres de las comunidades, o * para todas las que encajen."}
      share_signifiers: {name: Compartir pasos sueltos, description: No contienen nombres ni ID de entidad.}
      share_plans: {name: Compartir planes completos, description: No contienen nombres ni ID de entidad.}
      from_rooms: {name: Crear comunidades, description: Una por el conjunto de dispositivos de cada habitación.}
